import { z } from 'zod';
import { orUnobserved } from './unobserved';

/** One request and its status. It names headers, and never holds their values. */
const exchangeSchema = z.object({
  method: z.string(),
  url: z.string(),
  /** The MCP method, if it carried one. */
  rpc: z.string().nullable(),
  headers: z.array(z.string()),
  status: z.number(),
});
export type Exchange = z.infer<typeof exchangeSchema>;

/** A request that ought to be refused. A refusal is recorded only when a control succeeded after it. */
const trialSchema = z.object({ accepted: z.boolean(), exchange: exchangeSchema });
export type Trial = z.infer<typeof trialSchema>;

const anonymousSchema = trialSchema.extend({
  /** Why it seems meant to be closed. */
  protection: z.enum(['credential', 'metadata']).nullable(),
  /** Why it seems to list openly on purpose, and to guard the rest. */
  guard: z.enum(['fewer-tools', 'checks-tokens', 'declared-per-tool']).nullable(),
});
export type AnonymousTrial = z.infer<typeof anonymousSchema>;

const forgerySchema = z.enum(['made-up', 'unsigned', 'wrongly-signed']);
export type Forgery = z.infer<typeof forgerySchema>;

const sessionIdVerdictSchema = z.enum(['unguessable', 'repeated', 'sequential', 'short']);
export type SessionIdVerdict = z.infer<typeof sessionIdVerdictSchema>;

/** Only of a server that is known to use OAuth. */
const resourceMetadataSchema = z.object({
  /** Whether its 401 names the document. Null when it gave no 401. */
  inChallenge: z.boolean().nullable(),
  document: z
    .object({
      url: z.string(),
      resource: z.string().nullable(),
      coversEndpoint: z.boolean(),
      issuers: z.array(z.string()),
    })
    .nullable(),
});
export type ResourceMetadata = z.infer<typeof resourceMetadataSchema>;

const authorizationServerSchema = z.object({
  issuer: z.string(),
  document: z
    .object({
      url: z.string(),
      issuer: z.string().nullable(),
      /** The names of its endpoints that use plain http off loopback. */
      plainEndpoints: z.array(z.string()),
      hasTokenEndpoint: z.boolean(),
      /** False when it serves only machines, which need no PKCE. */
      hasCodeFlow: z.boolean(),
      pkceMethods: z.array(z.string()),
    })
    .nullable(),
});
export type AuthorizationServer = z.infer<typeof authorizationServerSchema>;

const tlsSchema = z.object({
  fault: z.enum(['plain-http', 'expired', 'wrong-name', 'untrusted', 'only-old-versions']).nullable(),
  /** The certificate's last day, when that is near. */
  expiresOn: z.string().nullable(),
  acceptsOldVersions: z.boolean(),
  carriesCredential: z.boolean(),
});
export type Tls = z.infer<typeof tlsSchema>;

/** What a hosted server answers to requests that need no set-up. Each probe may be missing for its own reason. */
export const boundarySchema = z.object({
  /** Where its address leads. */
  network: z.enum(['public', 'private', 'loopback', 'link-local']),
  /** The negotiated protocol revision. Null when it could not be listed. */
  revision: z.string().nullable(),
  tls: orUnobserved(tlsSchema),
  anonymous: orUnobserved(anonymousSchema),
  /** The forgery that was accepted, or else the last one tried. */
  forged: orUnobserved(trialSchema.extend({ forgery: forgerySchema })),
  queryToken: orUnobserved(trialSchema),
  foreignOrigin: orUnobserved(trialSchema.extend({ usesCookie: z.boolean() })),
  foreignHost: orUnobserved(trialSchema),
  sessionIds: orUnobserved(z.object({ verdict: sessionIdVerdictSchema })),
  sessionAlone: orUnobserved(trialSchema),
  resourceMetadata: orUnobserved(resourceMetadataSchema),
  authorizationServer: orUnobserved(authorizationServerSchema),
  /** The address that was accepted, or else the last one tried. */
  redirect: orUnobserved(trialSchema.extend({ redirectUri: z.string(), differs: z.enum(['host', 'path']) })),
  scopes: orUnobserved(
    z.object({ demanded: z.array(z.string()), granted: z.array(z.string()), offered: z.array(z.string()) }),
  ),
});
export type Boundary = z.infer<typeof boundarySchema>;
