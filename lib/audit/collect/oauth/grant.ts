import pLimit from 'p-limit';
import { z } from 'zod';

/** Where a sign-in took place. Secrets go to these endpoints only, whatever later metadata says. */
const providerSchema = z.object({
  /** Of the MCP server: the only origin that gets the access token. */
  origin: z.string(),
  resource: z.string(),
  issuer: z.string(),
  authorizationEndpoint: z.string().optional(),
  tokenEndpoint: z.string(),
  registrationEndpoint: z.string().optional(),
  revocationEndpoint: z.string().optional(),
  introspectionEndpoint: z.string().optional(),
  authMethods: z.array(z.string()),
  sendsIssuer: z.boolean(),
  hasPkce: z.boolean(),
  hasOfflineAccess: z.boolean(),
  /** What the MCP server asks clients to request. */
  scopes: z.array(z.string()),
});
export type Provider = z.infer<typeof providerSchema>;

/** Without a secret, it is a public client. */
export const clientSchema = z.object({
  id: z.string(),
  secret: z.string().optional(),
  authMethod: z.enum(['client_secret_basic', 'client_secret_post']).optional(),
});
export type OAuthClient = z.infer<typeof clientSchema>;

/** Times are in milliseconds since 1970. */
const tokenSchema = z.object({ value: z.string(), expiresAt: z.number().nullable() });
export type Token = z.infer<typeof tokenSchema>;

/** A sign-in, as plain JSON. It is secret as a whole: store it encrypted. */
export const grantSchema = z.object({
  flow: z.enum(['authorization-code', 'client-credentials']),
  provider: providerSchema,
  client: clientSchema,
  /** Where the browser came back to. */
  redirectUri: z.string().optional(),
  /** As granted. */
  scopes: z.array(z.string()),
  token: tokenSchema,
  renewAt: z.number(),
  refreshToken: z.string().optional(),
  /** At most two replaced tokens, oldest first, kept to be tried once they have expired. */
  earlier: z.array(tokenSchema).default([]),
  /** Why a person must connect again. */
  lapsed: z.string().optional(),
});
export type Grant = z.infer<typeof grantSchema>;

export interface GrantStore {
  read(): Promise<Grant>;
  /**
   * Takes a lock that every process honours, reads the grant afresh, and saves what `change` gives before letting go.
   * `change` makes at most two requests, so the lock must be able to last for twice `timeoutMs`.
   */
  update(change: (grant: Grant) => Promise<Grant>): Promise<Grant>;
}

export function memoryStore(first: Grant): GrantStore {
  let grant = first;
  const inTurn = pLimit(1);
  return { read: async () => grant, update: (change) => inTurn(async () => (grant = await change(grant))) };
}
