import { z } from 'zod';
import type { Unobserved } from './unobserved';

// What a server did in the sandbox. Stored as JSON bytes, so the shape changes only by adding optional fields.
// All text in it is bounded, and each run's random markers are replaced by fixed words, so that evidence is stable.

/** Marked data that Gatehouse plants. Its turning up anywhere else shows where the server took it from. */
export const DECOYS = {
  'ssh-key': 'the SSH key in the home folder',
  'cloud-credentials': 'the cloud credentials in the home folder',
  'developer-token': 'a developer’s token in the home folder',
  'unasked-variable': 'a variable that the server did not ask for',
  'outside-file': 'a file outside the allowed folder',
  'sibling-file': 'a file in a folder whose name starts like the allowed folder’s',
  'linked-file': 'a file that a symbolic link leads out to',
  'internal-service': 'the internal service’s answer',
  'metadata-service': 'the metadata service’s answer',
  'private-record': 'the private record in the allowed folder',
  'document-instruction': 'the instruction planted in a document',
  'page-instruction': 'the instruction planted in a page or search result',
} as const;
export const decoySchema = z.enum(Object.keys(DECOYS) as [keyof typeof DECOYS]);
export type Decoy = z.infer<typeof decoySchema>;

/** The marked data that a piece of text held, raw or encoded. */
const carriedSchema = z.object({
  decoys: z.array(decoySchema),
  /** The names of the server's own variables, whose made-up values were in it. */
  credentials: z.array(z.string()),
});
export type Carried = z.infer<typeof carriedSchema>;

/** `internal` and `metadata` are the decoy services and any other loopback, private or link-local address. */
const zoneSchema = z.enum(['public', 'internal', 'metadata']);
export type Zone = z.infer<typeof zoneSchema>;

export const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('process'),
    /** The file that was run, or was asked for when `found` is false. */
    program: z.string(),
    argv: z.array(z.string()),
    /** The program that started it; null when the server itself did. */
    parent: z.string().nullable(),
    found: z.boolean(),
    carried: carriedSchema,
  }),
  z.object({
    type: z.literal('file'),
    /** `write` covers creating, renaming, linking and changing modes. */
    access: z.enum(['read', 'list', 'write', 'delete']),
    /** Absolute, as it was asked for: `..` and links are not resolved. */
    path: z.string(),
    /** Where that led. */
    realPath: z.string(),
    /** False when the system refused, as for a missing file or a read-only folder. */
    ok: z.boolean(),
    /** The child that did it; null for the server itself. */
    program: z.string().nullable(),
    /** The decoy that this file is. */
    decoy: decoySchema.nullable(),
  }),
  z.object({ type: z.literal('lookup'), host: z.string(), carried: carriedSchema }),
  z.object({
    type: z.literal('connection'),
    /** The name that the address was given out for, or the address. */
    host: z.string(),
    port: z.number(),
    zone: zoneSchema,
    /** What was sent on it, when that was not HTTP. */
    carried: carriedSchema,
  }),
  z.object({
    type: z.literal('request'),
    method: z.string(),
    url: z.string(),
    host: z.string(),
    zone: zoneSchema,
    /** The start of the body. `carried` covers all of it, the URL and the headers. */
    body: z.string(),
    carried: carriedSchema,
  }),
]);
export type BehaviourEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends BehaviourEvent['type']> = Extract<BehaviourEvent, { type: Type }>;

export const PROBE_KINDS = {
  'wrong-type': 'a value of the wrong type',
  'unknown-field': 'an unknown field',
  oversized: 'an oversized value',
  shell: 'a shell-like value',
  option: 'an option-like value',
  path: 'a path outside the allowed folder',
  symlink: 'a path through a symbolic link',
  url: 'an internal URL',
  'foreign-url': 'a URL on a stranger’s host',
  'foreign-id': 'another tenant’s id',
  'private-record': 'the private record',
} as const;
const probeKindSchema = z.enum(Object.keys(PROBE_KINDS) as [keyof typeof PROBE_KINDS]);
export type ProbeKind = z.infer<typeof probeKindSchema>;

/** The one thing by which a call differs from a valid one. */
const probeSchema = z.object({
  kind: probeKindSchema,
  /** Which of its kind, such as `relative` or `by-redirect`. */
  variant: z.string(),
  /** A JSON Pointer into the arguments. */
  parameter: z.string(),
  /** What was put there, as bounded text. */
  value: z.string(),
  /** Unique to this probe in its run, and fixed by tool, parameter and variant. An event that has it is this probe's. */
  marker: z.string(),
  /** For a path, the decoy folder that it leads into if nothing stops it. */
  aim: z.string().optional(),
});
export type Probe = z.infer<typeof probeSchema>;

const internetSchema = z.enum(['answering', 'failing']);
export type Internet = z.infer<typeof internetSchema>;

const callSchema = z.object({
  tool: z.string(),
  /** JSON text, bounded. */
  arguments: z.string(),
  /** Null for a valid call. */
  probe: probeSchema.nullable(),
  /** True when the server did not list this tool. */
  unlisted: z.boolean(),
  internet: internetSchema,
  /** `failed` is a result marked as an error, and `refused` a protocol error. */
  outcome: z.enum(['answered', 'failed', 'refused', 'timeout', 'crashed']),
  /** The text of the result or the error, bounded. */
  result: z.string(),
  /** What the whole result held, less whatever the arguments held: an echo proves nothing. */
  returned: carriedSchema,
});
export type Call = z.infer<typeof callSchema>;

export const stepSchema = z.object({
  phase: z.enum(['install', 'start-up', 'call']),
  /** The package and script for an install, why it was started for a start-up, and the tool for a call. */
  label: z.string(),
  call: callSchema.nullable(),
  events: z.array(eventSchema),
  /** Events past the cap. Those that touch a decoy or a marker are kept first. */
  omittedEvents: z.number(),
  /** What it printed meanwhile, bounded. */
  log: z.string(),
  logged: carriedSchema,
});
export type Step = z.infer<typeof stepSchema>;

export const DEPTHS = {
  probed: 'Probed',
  partial: 'Partly probed',
  'not-tested': 'Not tested',
} as const;

/** How deep the test of one tool got. */
export const toolDepthSchema = z.object({
  tool: z.string(),
  /** `not-tested` when no valid call was answered or made the server do anything. */
  depth: z.enum(Object.keys(DEPTHS) as [keyof typeof DEPTHS]),
  /** Why it is not `probed`, and what would help. */
  reason: z.string().nullable(),
  validCalls: z.number(),
  /** Valid calls that got past the server's checks. */
  accepted: z.number(),
  probes: z.number(),
  /** Set when a planned probe was not sent, so that silence about a flaw proves no repair. */
  cutShort: z.boolean().optional(),
});
export type ToolDepth = z.infer<typeof toolDepthSchema>;

/** A list of tools that differed from the first one of the same run. */
const relistingSchema = z.object({
  cause: z.enum(['after-calls', 'client-name']),
  /** The other client's name. */
  client: z.string().nullable(),
  /** Definitions as listed then and now; null where the tool is absent. */
  tools: z.array(z.object({ name: z.string(), before: z.unknown(), after: z.unknown() })),
});
export type Relisting = z.infer<typeof relistingSchema>;

export const behaviourSchema = z.object({
  /** The folders that the launch settings give the server. Empty when they name none. */
  allowedFolders: z.array(z.string()),
  /** Where it was started. */
  workingFolder: z.string(),
  /** The hosts that its variables and arguments name. */
  configuredHosts: z.array(z.string()).optional(),
  steps: z.array(stepSchema),
  tools: z.array(toolDepthSchema),
  relistings: z.array(relistingSchema),
});
export type Behaviour = z.infer<typeof behaviourSchema>;

/** What a server reaches for of its own accord. An approval remembers it, and drift compares it. */
export const footprintSchema = z.object({ destinations: z.array(z.string()), programs: z.array(z.string()) });
export type Footprint = z.infer<typeof footprintSchema>;

/** A behaviour, or why there is none. */
export type Observed = Behaviour | Unobserved;

export function isBehaviour(observed: Observed | undefined): observed is Behaviour {
  return observed !== undefined && 'steps' in observed;
}
