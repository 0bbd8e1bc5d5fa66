import { z } from 'zod';
import { codePlaceSchema } from './code-place';

export const SINK_KINDS = [
  'shell',
  'program',
  'option',
  'eval',
  'import',
  'deserialize',
  'path',
  'url',
  'sql',
  'prototype',
] as const;
const sinkKindSchema = z.enum(SINK_KINDS);
export type SinkKind = z.infer<typeof sinkKindSchema>;

/** The kinds that start a program or run code. */
export const EXECUTING: readonly SinkKind[] = ['shell', 'program', 'option', 'eval', 'deserialize'];

/** A path from a tool's argument to a dangerous operation. */
const flowSchema = z.object({
  kind: sinkKindSchema,
  /** The operation, such as `child_process.exec`. */
  api: z.string(),
  tool: z.string().nullable(),
  argument: z.string().nullable(),
  /** `built`: the argument is spliced into the server's own text. `whole`: it is the command, query or address. */
  use: z.enum(['built', 'whole']),
  /** The code tests the argument on the way, in a manner that may or may not be enough. */
  checked: z.boolean(),
  /** From the argument to the sink. */
  path: z.array(codePlaceSchema),
});
export type Flow = z.infer<typeof flowSchema>;

/** A dangerous operation, told apart by nothing that formatting, minifying or bundling would change. */
const sinkSchema = z.object({
  kind: sinkKindSchema,
  api: z.string(),
  /** For one that executes, the fixed text of what it runs, with `…` for what varies. Otherwise empty. */
  runs: z.string(),
  /** The first of its kind. */
  place: codePlaceSchema,
});
export type Sink = z.infer<typeof sinkSchema>;

const exposureSchema = z.object({ kind: z.enum(['cors', 'all-interfaces']), api: z.string(), place: codePlaceSchema });
export type Exposure = z.infer<typeof exposureSchema>;

const unanalysedSchema = z.object({
  reason: z.string(),
  /** False for what is not the server, such as its tests. */
  matters: z.boolean(),
  count: z.number(),
  /** The first few. */
  files: z.array(z.string()),
});
export type Unanalysed = z.infer<typeof unanalysedSchema>;

export const codeSchema = z.object({
  /** How many files were analysed, by language. */
  analysed: z.record(z.string(), z.number()),
  unanalysed: z.array(unanalysedSchema),
  /** How many tool handlers were recognised. With none, no argument was followed. */
  handlers: z.number(),
  flows: z.array(flowSchema),
  sinks: z.array(sinkSchema),
  exposures: z.array(exposureSchema),
  /** The limit that stopped the analysis early, if one did. */
  cutShort: z.string().optional(),
});
export type Code = z.infer<typeof codeSchema>;

export const codeTraitsSchema = z.object({
  sinks: z.array(z.string()).default([]),
  paths: z.array(z.string()).default([]),
});
export type CodeTraits = z.infer<typeof codeTraitsSchema>;

export function sinkTrait({ kind, api, runs }: Sink): string {
  return `${kind} ${api}${runs && `: ${runs}`}`;
}

export function flowTrait({ kind, api, tool, argument, checked }: Flow): string {
  return `${kind} ${api} from ${tool ?? 'a tool'}${argument ? `.${argument}` : ''}${checked ? ' (checked)' : ''}`;
}

export function codeTraits({ sinks, flows }: Code): CodeTraits {
  const sorted = (traits: string[]): string[] => [...new Set(traits)].sort();
  return {
    sinks: sorted(sinks.map(sinkTrait)),
    paths: sorted(flows.filter(({ kind }) => EXECUTING.includes(kind)).map(flowTrait)),
  };
}
