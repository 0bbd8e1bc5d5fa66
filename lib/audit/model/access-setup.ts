import { z } from 'zod';

/** Probes that change something, and so need a reviewer's word. */
export const OPT_INS = {
  'register-client': 'Register a client at its authorization server, to see how redirect addresses are handled',
  'revoke-token': 'Revoke a test identity’s token and replay a used refresh token, which may sign that identity out',
  'send-message': 'Send a harmless message to the agent, to test task isolation and replays',
} as const;
export type OptIn = keyof typeof OPT_INS;
export const optInSchema = z.enum(Object.keys(OPT_INS) as [OptIn]);

const name = z.string().trim().min(1).max(200);

/** One thing that some identities may do and the others may not. */
export const accessCaseSchema = z.strictObject({
  tool: name.optional().describe('A tool to call. Give this or `resource`.'),
  arguments: z.record(z.string(), z.unknown()).default({}),
  resource: z.string().min(1).max(2000).optional().describe('The URI of a resource to read.'),
  allowed: z.array(name).min(1).max(20).describe('The identities that may, by name. The first is the control.'),
  scope: name.optional().describe('The scope that it needs, to try a token without it.'),
  marker: name.optional().describe('Text that only the real answer holds, for answers that differ by caller.'),
});
export type AccessCase = z.infer<typeof accessCaseSchema>;

/** What is on record about who may reach a server. Holds no secret, and is no part of a snapshot. */
export const accessSetupSchema = z.object({
  isPublic: z.boolean().default(false).describe('It is meant to answer without a token.'),
  optIns: z.array(optInSchema).default([]),
  testInstance: z.boolean().default(false).describe('The tools in `cases` may be called at this address.'),
  cases: z.array(accessCaseSchema).max(20).default([]),
  otherResource: z.url().max(2000).optional().describe('Another resource that the same provider issues tokens for.'),
  cardKeys: z.array(z.record(z.string(), z.unknown())).max(10).default([]).describe('Pinned public keys, as JWKs.'),
});
export type AccessSetup = z.infer<typeof accessSetupSchema>;

export const NO_ACCESS_SETUP: AccessSetup = accessSetupSchema.parse({});
