import { z } from 'zod';
import type { Access } from './access';
import type { AccessSetup } from './access-setup';
import type { Footprint, Observed } from './behaviour';
import { changeSchema } from './change';
import { codePlaceSchema } from './code-place';
import type { CustomPattern } from './custom-pattern';
import type { Inspection, Traits } from './inspection';
import type { ExposedSecret, Settings } from './launch';
import type { ModelOpinion } from './model-opinion';
import type { Neighbourhood } from './neighbourhood';
import type { Confidence, Severity } from './severity';
import type { Snapshot } from './snapshot';
import type { TaskEvidence } from './task-run';
import type { Telemetry } from './telemetry';
import type { Unobserved } from './unobserved';

/** `synthetic` and `telemetry` judge live traffic, and are no part of an audit. */
export const SUITES = [
  'poisoning',
  'drift',
  'exfiltration',
  'runtime',
  'provenance',
  'dependencies',
  'secrets',
  'source',
  'container',
  'auth',
  'a2a',
  'synthetic',
  'telemetry',
] as const;
export const suiteSchema = z.enum(SUITES);
export type Suite = z.infer<typeof suiteSchema>;

export const outcomeSchema = z.enum(['pass', 'fail', 'not-applicable', 'skipped', 'error']);
export type Outcome = z.infer<typeof outcomeSchema>;

/** Triage lasts while evidence is unchanged, so it holds nothing that varies between runs or with list order. */
export const findingEvidenceSchema = z.object({
  /** Text with the offending part marked; `start` and `end` are UTF-16 offsets into `text`. */
  spans: z
    .array(
      z.object({
        /** A JSON Pointer into the catalogue, with names in place of list positions: /tools/search/description. */
        pointer: z.string(),
        text: z.string(),
        start: z.number(),
        end: z.number(),
        /** What hidden or encoded text reads as. */
        revealed: z.string().optional(),
      }),
    )
    .optional(),
  changes: z.array(changeSchema).optional(),
  /** Places in its files, in order. For a path from an argument to a sink, the last is the sink. */
  code: z.array(codePlaceSchema).optional(),
  facts: z.record(z.string(), z.string()).optional(),
});
export type FindingEvidence = z.infer<typeof findingEvidenceSchema>;

export interface FindingDraft {
  /** What the finding is about, unique within the rule and stable across wording: `tool:search`. */
  subject: string;
  severity: Severity;
  confidence: Confidence;
  tool: string | null;
  message: string;
  evidence: FindingEvidence;
}

export interface RuleInput extends Inspection, Access {
  settings: Settings;
  exposedSecrets: ExposedSecret[];
  snapshot: Snapshot | null;
  /** The approved snapshot. */
  baseline: Snapshot | null;
  /** What the servers that share its stage or client config mean for this one. Absent when it stands alone. */
  neighbourhood?: Neighbourhood;
  /** An admin's own pattern rules. */
  patterns?: CustomPattern[];
  /** What a language model said of the catalogue. Absent when none is configured. */
  opinion?: ModelOpinion;
  /** What it did in the sandbox. */
  behaviour?: Observed;
  /** The programs that it is expected to start, by name. */
  declaredPrograms?: string[];
  /** What it reached for when it was approved. Absent when that was not observed. */
  approvedFootprint?: Footprint;
  /** What it was made of when it was approved. Absent when that was not inspected. */
  approvedTraits?: Traits;
  accessSetup?: AccessSetup;
  /** What the call log shows. No audit has it. */
  telemetry?: Telemetry;
  /** What synthetic tasks showed of it. No audit has it. */
  tasks?: TaskEvidence;
}

/** What the decision table makes of a rule's findings. */
export const hazardSchema = z.enum(['poisoned-metadata', 'exposed-secret', 'unsafe-execution', 'unexpected-access']);
export type Hazard = z.infer<typeof hazardSchema>;

export interface RuleDoc {
  title: string;
  why: string;
  example: string;
  remedy: string;
}

/** What a rule found in input that it knows to be partial. It closes no finding. */
export interface PartlyChecked {
  findings: FindingDraft[];
  gap: string;
  /** Only more set-up would fill the gap, so the audit is complete with it. */
  awaitsSetup?: boolean;
}

export interface Rule {
  /** Permanent: `<suite>.<folder name>`. */
  id: string;
  suite: Suite;
  /** Raised whenever the same input could give another result. */
  version: number;
  /** The worst severity that it reports. */
  severity: Severity;
  hazard: Hazard | null;
  /** It asks a service outside, so an audit is complete without it unless policy says otherwise. */
  asksOutside?: true;
  /** It does not judge an agent's skills: they are no MCP tools, or the `a2a` suite has a rule for the same. */
  mcpOnly?: true;
  cwe: string[];
  owasp: string[];
  doc: RuleDoc;
  /** The inputs that it reads. They make its input digest, and without a needed snapshot it is skipped. */
  reads: (keyof RuleInput)[];
  /** Pure: no I/O, no clock. */
  check(input: RuleInput): FindingDraft[] | Unobserved | PartlyChecked;
}

export interface RuleResult {
  rule: string;
  suite: Suite;
  ruleVersion: number;
  inputDigest: string;
  outcome: Outcome;
  reason: string | null;
  /** True when the rule saw all of its input, so that a subject it no longer reports is really gone. */
  exhaustive: boolean;
  /** An audit is complete even if this result is not exhaustive. */
  optional?: boolean;
  findings: FindingDraft[];
}

export function isUnfinished({ exhaustive, optional }: Pick<RuleResult, 'exhaustive' | 'optional'>): boolean {
  return !exhaustive && !optional;
}

/** Whether every required rule had its say. */
export function isComplete(results: readonly Pick<RuleResult, 'exhaustive' | 'optional'>[]): boolean {
  return !results.some(isUnfinished);
}
