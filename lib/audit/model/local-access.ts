import { z } from 'zod';
import { orReason } from './unobserved';

/** How a request without a token was answered. It is accepted when it got an MCP result, or a page for a plain GET. */
const answerSchema = z.object({ status: z.number().nullable(), accepted: z.boolean() });
export type LocalAnswer = z.infer<typeof answerSchema>;

/** Each differs from the control, which was accepted before and after them, in what its name says. */
const challengesSchema = z.object({
  /** A foreign Host and the Origin that goes with it: what a page sends after DNS rebinding. */
  rebound: answerSchema,
  foreignHost: answerSchema,
  foreignOrigin: answerSchema,
  /** A foreign Origin and a plain-text body, which a browser sends without asking first. */
  unasked: answerSchema.optional(),
  /** From an address other than loopback. Absent when it listens on loopback alone. */
  fromNetwork: answerSchema.optional(),
  /** Whom its answer to a foreign page's preflight lets in. */
  cors: z.enum(['any', 'reflected']).nullable(),
  /** Null when it gives out none. */
  sessionIds: z.enum(['unguessable', 'repeated', 'short', 'sequential']).nullable(),
});

const listenerSchema = z.object({
  address: z.string(),
  /** Null for one that the system picked. */
  port: z.number().nullable(),
  /** `http` serves no MCP endpoint that was found, and `other` does not answer plain HTTP. */
  speaks: z.enum(['streamable-http', 'sse', 'http', 'other']),
  path: z.string(),
  control: answerSchema,
  /** Null when the control was refused, as it is by a server that wants a token. */
  challenges: challengesSchema.nullable(),
});
export type LocalListener = z.infer<typeof listenerSchema>;

export const httpLaunchSchema = z.object({
  /** How it differs from the configured launch. Null for that launch itself. */
  change: z.string().nullable(),
  listeners: z.array(listenerSchema),
});
export type HttpLaunch = z.infer<typeof httpLaunchSchema>;

/** A credential that the launch hands over, and never its value. */
const givenCredentialSchema = z.object({
  name: z.string(),
  /** Set for a permanent administrator's credential. */
  permanent: z
    .object({ kind: z.string(), toldBy: z.enum(['name', 'value']), rights: z.enum(['administrator', 'its owner’s']) })
    .nullable(),
});
export type GivenCredential = z.infer<typeof givenCredentialSchema>;

export const localAccessSchema = z.object({
  /** The launches that were tried in the sandbox, the configured one first. */
  http: orReason(z.object({ launches: z.array(httpLaunchSchema) })),
  credentials: z.array(givenCredentialSchema),
});
export type LocalAccess = z.infer<typeof localAccessSchema>;

export const speaksMcp = ({ speaks }: Pick<LocalListener, 'speaks'>): boolean =>
  speaks === 'streamable-http' || speaks === 'sse';
