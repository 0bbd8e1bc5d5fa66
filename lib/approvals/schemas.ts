import { z } from 'zod';
import { changeSchema } from '@/lib/audit/model/change';
import { admitsSchema } from '@/lib/gateway/callers/audience';
import { revisionChoiceSchema } from '@/lib/inventory/revision-choice';
import { deployedStageSchema } from '@/lib/inventory/stages';
import { worksheetSchema } from '@/lib/inventory/worksheet';
import { idField, listParam, reasonField, refSchema, requiredText, textField, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';
import { rowIdSchema } from '@/lib/policy/rows';
import { tableRowSchema, verdictSchema } from './table/schemas';

const requestKindSchema = z.enum(['promotion', 're-approval']);
export type RequestKind = z.infer<typeof requestKindSchema>;
export const requestStatusSchema = z.enum(['open', 'approved', 'changes-requested', 'rejected', 'withdrawn']);
export type RequestStatus = z.infer<typeof requestStatusSchema>;

export const requestSchema = z.object({
  id: z.string(),
  server: refSchema,
  revisionId: z.string(),
  ofCandidate: z.boolean().describe('Its revision is the server’s candidate.'),
  kind: requestKindSchema,
  stage: deployedStageSchema,
  status: requestStatusSchema,
  requestedBy: refSchema.nullable().describe('Null when Gatehouse opened it, because the live revision changed.'),
  note: z.string(),
  decidedByName: z.string().nullable(),
  decisionNote: z.string(),
  createdAt: timeField,
  decidedAt: timeField.nullable(),
});
export type RequestView = z.infer<typeof requestSchema>;

export const requestQuerySchema = pageQuerySchema.extend({
  serverId: idField.optional(),
  status: listParam(requestStatusSchema),
});
export const requestInputSchema = z.strictObject({
  stage: deployedStageSchema.describe('The next stage, or the current one for a re-approval.'),
  revision: revisionChoiceSchema.default('live'),
  note: textField(2000).default(''),
});

const approvalKindSchema = z.enum([...requestKindSchema.options, 'adoption', 'rollback']);
export type ApprovalKind = z.infer<typeof approvalKindSchema>;

export const approvalSummarySchema = z.object({
  id: z.string(),
  kind: approvalKindSchema,
  stage: deployedStageSchema,
  revision: z.object({ id: z.string(), number: z.number(), target: z.string() }),
  snapshotId: z.string(),
  snapshotDigest: z.string(),
  verdict: verdictSchema,
  policyVersion: z.number(),
  approvers: z.array(refSchema),
  allowedTools: z.array(z.string()),
  audience: z.string(),
  admits: admitsSchema,
  note: z.string(),
  provisional: z.boolean(),
  teamOfOne: z.boolean(),
  current: z.boolean(),
  expired: z.boolean(),
  createdAt: timeField,
  expiresAt: timeField,
});
export type ApprovalSummary = z.infer<typeof approvalSummarySchema>;
export const approvalSchema = approvalSummarySchema.extend({ rows: z.array(tableRowSchema) });
export type ApprovalView = z.infer<typeof approvalSchema>;

export const rejectionSchema = z.object({
  id: z.string().describe('That of the request which it closed, if there was one.'),
  scope: z.enum(['server', 'candidate']),
  decidedByName: z.string().nullable().describe('Null, as is `reason`, where only readers of the trail may know.'),
  reason: z.string().nullable(),
  createdAt: timeField,
});
export type RejectionView = z.infer<typeof rejectionSchema>;

const termsSchema = z.object({ allowedTools: z.array(z.string()), audience: z.string(), admits: admitsSchema });
export type Terms = z.infer<typeof termsSchema>;

export const decisionQuerySchema = z.object({
  revision: revisionChoiceSchema.optional().describe('Default: that of the open request, else the live one.'),
  stage: deployedStageSchema.optional().describe('Default: the stage that can be requested next.'),
});

export const UNTESTED_GROUPS = [
  'checks',
  'catalogue',
  'tools',
  'code',
  'access',
  'criteria',
  'not-applicable',
] as const;
export type UntestedGroup = (typeof UNTESTED_GROUPS)[number];

const untestedSchema = z.object({
  group: z.enum(UNTESTED_GROUPS),
  summary: z.string(),
  reason: z.string(),
  names: z.array(z.string()).describe('The checks, tools, sources or criteria that it is about.'),
});
export type Untested = z.infer<typeof untestedSchema>;

const answersSchema = z.object({
  worksheet: worksheetSchema,
  identities: z.array(z.object({ name: z.string(), owner: z.string() })),
  scopes: z.array(z.string()),
  destinations: z.array(z.string()),
  incidentContact: z.string(),
  rollbackSteps: z.string(),
  deployedBy: z.string(),
  changeNotice: z.string(),
});

export const decisionSchema = z.object({
  revision: revisionChoiceSchema,
  revisionId: z.string(),
  stage: deployedStageSchema,
  kind: requestKindSchema,
  snapshotId: z.string().nullable(),
  snapshotDigest: z.string().nullable(),
  policyVersion: z.number(),
  verdict: verdictSchema,
  reasons: z.array(z.string()).describe('Why the verdict is what it is.'),
  rows: z.array(tableRowSchema),
  changes: z.array(changeSchema).describe('Against the approved snapshot.'),
  harmless: z.boolean().describe('The changes keep time in stage, sign-offs and exceptions.'),
  untested: z.array(untestedSchema).describe('What Gatehouse has not seen for itself, whether or not it blocks.'),
  answers: answersSchema.describe('What the owner has stated, as this table read it.'),
  basis: z.string().describe('Names all that this table rests on. An approval must quote it.'),
  request: requestSchema.nullable().describe('The open request for this revision and stage.'),
  approversNeeded: z.number(),
  approvedSoFar: z.array(refSchema),
  tools: z.array(z.object({ name: z.string(), readOnly: z.boolean() })),
  terms: termsSchema.describe('Those of the first approver, or else the default.'),
  audienceNames: z.array(refSchema).describe('Of the people and workloads in `terms`.'),
  refusals: z
    .object({ request: z.string().nullable(), approve: z.string().nullable(), review: z.string().nullable() })
    .describe('Why the caller cannot request, approve, or sign off and grant exceptions; null when they can.'),
});
export type Decision = z.infer<typeof decisionSchema>;

export const approveInputSchema = z.strictObject({
  basis: requiredText(100),
  allowedTools: z.array(z.string().max(1000)).max(10_000).optional(),
  audience: requiredText(500).optional().describe('In words, for the record. `admits` is what is enforced.'),
  admits: admitsSchema
    .optional()
    .describe('Whom the gateway lets in besides the owner. Default: the decision’s `terms`.'),
  note: textField(2000).default(''),
});
export const approveResultSchema = z.object({
  approval: approvalSchema.nullable().describe('Null while more approvers are needed.'),
  approversStillNeeded: z.number(),
});

export const reasonInputSchema = z.strictObject({ reason: reasonField });

export const signOffInputSchema = z.strictObject({
  row: rowIdSchema,
  revision: revisionChoiceSchema.default('live'),
  stage: deployedStageSchema,
  basis: requiredText(100).describe('Of the table that was read.'),
  note: textField(2000).default(''),
});

export const rollbackInputSchema = z.discriminatedUnion('to', [
  z.strictObject({ to: z.literal('approval'), approvalId: idField, reason: reasonField }),
  z.strictObject({
    to: z.literal('stage'),
    stage: z.enum(['intake', ...deployedStageSchema.options]),
    reason: reasonField,
  }),
  z.strictObject({ to: z.literal('fewer-tools'), withhold: z.array(z.string()).min(1), reason: reasonField }),
]);

export const adoptionInputSchema = z.strictObject({
  serverIds: z.array(idField).min(1).max(500),
  stage: deployedStageSchema,
  reason: reasonField,
});
export const adoptionResultSchema = z.object({
  adopted: z.array(refSchema.extend({ gaps: z.array(z.string()) })),
  refused: z.array(refSchema.extend({ message: z.string() })),
});
