import { z } from 'zod';
import { accessSchema } from '@/lib/audit/model/access';
import { footprintSchema, toolDepthSchema } from '@/lib/audit/model/behaviour';
import { classifiedToolSchema } from '@/lib/audit/model/capability';
import { inspectionSchema } from '@/lib/audit/model/inspection';
import { settingsSchema } from '@/lib/audit/model/launch';
import { findingEvidenceSchema, outcomeSchema, suiteSchema } from '@/lib/audit/model/rule';
import { confidenceSchema, severitySchema } from '@/lib/audit/model/severity';
import { ARTIFACT_TYPES, FAILURE_CODES } from '@/lib/audit/model/snapshot';

export const REPORT_VERSION = 1;

/** Stands for the doc of another scanner's rule. */
export const IMPORTED_DOC = {
  why: 'The finding was imported from a SARIF file.',
  example: 'Its message is the scanner’s own.',
  remedy: 'See the documentation of the scanner’s rule.',
};

const statusSchema = z.enum(['complete', 'incomplete']);
const entries = z.array(z.unknown());

/** A whole snapshot, so that a report can be the next audit's baseline. The lists are as the server sent them. */
export const reportedSnapshotSchema = z.object({
  digest: z.string(),
  digestVersion: z.literal(1),
  parts: z.record(z.string(), z.string()),
  tools: entries,
  prompts: entries,
  resources: entries,
  resourceTemplates: entries,
  instructions: z.string().nullable(),
  serverInfo: z.unknown().default(null),
  card: z.record(z.string(), z.unknown()).optional(),
  settings: settingsSchema,
  artifact: z
    .object({
      type: z.enum(ARTIFACT_TYPES),
      name: z.string(),
      version: z.string().nullable(),
      hash: z.string(),
      lockfile: z.string().nullable(),
      resolvedAsOf: z.string().optional(),
    })
    .nullable(),
  listing: z.object({
    origin: z.enum(['live', 'saved']),
    protocolVersion: z.string().nullable(),
    transport: z.enum(['stdio', 'streamable-http', 'sse']).nullable(),
    clientCapabilities: z.array(z.string()),
    identity: z.string(),
    complete: z.boolean(),
  }),
});
export type ReportedSnapshot = z.infer<typeof reportedSnapshotSchema>;

const findingSchema = z.object({
  rule: z.string(),
  suite: suiteSchema,
  severity: severitySchema,
  confidence: confidenceSchema,
  subject: z.string(),
  tool: z.string().nullable(),
  cwe: z.array(z.string()),
  owasp: z.array(z.string()),
  message: z.string(),
  remedy: z.string(),
  evidence: findingEvidenceSchema,
  fingerprint: z.string(),
  /** The fingerprints of the findings that show the same flaw: a runtime proof and its path in the source. */
  related: z.array(z.string()).default([]),
  /** The release gate's conditions that it meets. Absent when no gate applies. */
  gate: z.array(z.string()).optional(),
  /** Why it does not fail the audit. */
  exception: z
    .object({
      kind: z.enum(['exception', 'false-positive']),
      owner: z.string(),
      reason: z.string(),
      expiresAt: z.string().nullable(),
    })
    .nullable()
    .default(null),
});
export type ReportedFinding = z.infer<typeof findingSchema>;

const reportedBehaviourSchema = footprintSchema.extend({ calls: z.number(), tools: z.array(toolDepthSchema) });
export type ReportedBehaviour = z.infer<typeof reportedBehaviourSchema>;

const serverSchema = z.object({
  name: z.string(),
  target: z.string(),
  status: statusSchema,
  failure: z.object({ code: z.enum(FAILURE_CODES), message: z.string() }).nullable(),
  snapshot: reportedSnapshotSchema.nullable(),
  /** What each tool can do, in name order. */
  classification: z.array(classifiedToolSchema).default([]),
  /** Null when it was not run in the sandbox. */
  behaviour: reportedBehaviourSchema.nullable().default(null),
  /** What was established without running it. A part is absent when no chosen suite reads it. */
  inspection: inspectionSchema.default({}),
  /** Who it lets in. A part is absent when no chosen suite reads it. */
  access: accessSchema.default({}),
  checks: z.array(
    z.object({ rule: z.string(), suite: suiteSchema, outcome: outcomeSchema, reason: z.string().nullable() }),
  ),
  /** Worst first. */
  findings: z.array(findingSchema),
});
export type ServerReport = z.infer<typeof serverSchema>;

export const reportSchema = z.object({
  reportVersion: z.literal(REPORT_VERSION),
  gatehouseVersion: z.string(),
  status: statusSchema,
  failOn: severitySchema,
  servers: z.array(serverSchema),
  /** Targets, config entries and baselines that could not be used. */
  problems: z.array(z.object({ entry: z.string(), message: z.string() })),
});
export type Report = z.infer<typeof reportSchema>;
export type Problem = Report['problems'][number];
