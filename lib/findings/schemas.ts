import { z } from 'zod';
import { severityBoundsSchema } from '@/lib/audit/evaluate/severity-bounds';
import { expressionSchema } from '@/lib/audit/model/custom-pattern';
import { findingEvidenceSchema, suiteSchema } from '@/lib/audit/model/rule';
import { confidenceSchema, severitySchema } from '@/lib/audit/model/severity';
import { stageChoiceSchema, stageSchema } from '@/lib/inventory/stages';
import {
  flagParam,
  idField,
  listParam,
  reasonField,
  refSchema,
  requiredText,
  textField,
  timeField,
} from '@/lib/platform/fields';
import { facetSchema, pageOf, pageQuerySchema } from '@/lib/platform/paging';
import { rowIdSchema } from '@/lib/policy/rows';
import { findingStatusSchema, resolutionSchema } from './lifecycle';

export const ruleSchema = z.object({
  id: z.string(),
  suite: suiteSchema,
  severity: severitySchema.describe('The worst that it reports under the policy in force.'),
  defaultSeverity: severitySchema.describe('The worst that it reports without the policy’s bounds.'),
  bounds: severityBoundsSchema.nullable(),
  pattern: expressionSchema.nullable().describe('Null for a built-in rule.'),
  removed: z.boolean().describe('True for a pattern rule that only earlier versions of the policy have.'),
  cwe: z.array(z.string()),
  owasp: z.array(z.string()),
  title: z.string(),
  why: z.string(),
  example: z.string(),
  remedy: z.string(),
});
export type RuleView = z.infer<typeof ruleSchema>;

const exceptionEndSchema = z.enum(['expired', 'evidence-changed', 'revoked', 'finding-closed']);
export type ExceptionEnd = z.infer<typeof exceptionEndSchema>;

export const exceptionSchema = z.object({
  id: z.string(),
  server: refSchema,
  finding: refSchema.nullable(),
  row: rowIdSchema.nullable(),
  owner: refSchema,
  reason: z.string(),
  grantedByName: z.string(),
  createdAt: timeField,
  expiresAt: timeField,
  endedAt: timeField.nullable(),
  endCause: exceptionEndSchema.nullable(),
});
export type ExceptionView = z.infer<typeof exceptionSchema>;

export const exceptionQuerySchema = pageQuerySchema.extend({ serverId: idField.optional(), active: flagParam });

export const exceptionTermsSchema = z.strictObject({
  ownerId: idField.describe('Who answers for the risk.'),
  reason: reasonField,
  expiresAt: z.iso.datetime({ offset: true }),
});
const evidenceRead = requiredText(100).describe('The finding’s `evidenceDigest` as it was read.');
export const findingExceptionInputSchema = exceptionTermsSchema.extend({ evidenceDigest: evidenceRead });
export const rowExceptionInputSchema = exceptionTermsSchema.extend({
  row: rowIdSchema,
  snapshotDigest: requiredText(100).describe('Of the table that was read.'),
});
export const falsePositiveInputSchema = z.strictObject({ reason: reasonField, evidenceDigest: evidenceRead });
export const acknowledgeInputSchema = z.strictObject({ note: textField(4000).default('') });
export const commentInputSchema = z.strictObject({ text: requiredText(4000) });

const findingSummarySchema = z.object({
  id: z.string(),
  server: refSchema.extend({ stage: stageSchema, ownerId: z.string().nullable() }),
  revision: z.enum(['live', 'candidate', 'earlier']),
  rule: z.string(),
  title: z.string(),
  suite: suiteSchema,
  severity: severitySchema,
  confidence: confidenceSchema,
  status: findingStatusSchema,
  tool: z.string().nullable(),
  message: z.string(),
  fingerprint: z.string(),
  evidenceDigest: z.string(),
  firstSeenAt: timeField,
  openedAt: timeField,
  dueAt: timeField.nullable(),
  overdue: z.boolean(),
  resolvedAt: timeField.nullable(),
  resolution: resolutionSchema.nullable(),
});
export type FindingSummary = z.infer<typeof findingSummarySchema>;

const noteKindSchema = z.enum([
  'opened',
  'changed',
  'comment',
  'acknowledged',
  'accepted',
  'false-positive',
  'reopened',
  'resolved',
]);
export type NoteKind = z.infer<typeof noteKindSchema>;

export const findingSchema = findingSummarySchema.extend({
  evidence: findingEvidenceSchema,
  doc: ruleSchema.nullable(),
  sameFlaw: z
    .array(findingSummarySchema.extend({ evidence: findingEvidenceSchema }))
    .describe('For a runtime proof, the paths in the source to the same flaw; and the other way round.'),
  exceptions: z.array(exceptionSchema),
  history: z.array(
    z.object({
      id: z.string(),
      kind: noteKindSchema,
      authorName: z.string().nullable(),
      text: z.string(),
      createdAt: timeField,
    }),
  ),
  triageRefusal: z.string().nullable().describe('Why the caller cannot grant an exception or mark a false positive.'),
});
export type FindingView = z.infer<typeof findingSchema>;

export const findingQuerySchema = pageQuerySchema.extend({
  q: textField(200).optional(),
  status: listParam(findingStatusSchema),
  severity: listParam(severitySchema),
  suite: listParam(suiteSchema),
  rule: listParam(textField(100)).describe('Rule ids. `custom.<id>` selects the findings of one pattern rule.'),
  stage: listParam(stageChoiceSchema),
  ownerId: listParam(idField),
  serverId: listParam(idField),
  revision: z.enum(['live', 'candidate', 'any']).default('live'),
  overdue: flagParam,
  sort: z.enum(['severity', 'opened', '-opened', 'due']).default('severity'),
});
export const findingPageSchema = pageOf(findingSummarySchema).extend({
  facets: z.object({ status: facetSchema, severity: facetSchema, suite: facetSchema }),
});
