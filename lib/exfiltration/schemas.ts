import { z } from 'zod';
import { capabilitySchema, classifiedToolSchema, LEGS } from '@/lib/audit/model/capability';
import { LIKENESSES } from '@/lib/audit/model/neighbourhood';
import { revisionChoiceSchema } from '@/lib/inventory/revision-choice';
import { deployedStageSchema } from '@/lib/inventory/stages';
import { outcomeAnswersSchema } from '@/lib/inventory/worksheet';
import { reasonField, timeField } from '@/lib/platform/fields';

export const classificationSchema = z.object({
  snapshotId: z.string(),
  tools: z
    .array(
      classifiedToolSchema.extend({
        correction: z.object({ reason: z.string(), reviewerName: z.string(), createdAt: timeField }).nullable(),
      }),
    )
    .describe('One for each tool of the snapshot, in its order.'),
  suggestedOutcomes: outcomeAnswersSchema.describe('Worksheet answers that follow from the capabilities.'),
  correctionRefusal: z.string().nullable().describe('Why the caller may not correct them.'),
});
export type Classification = z.infer<typeof classificationSchema>;

export const correctionInputSchema = z.strictObject({
  tool: z.string().max(200),
  capabilities: z.array(capabilitySchema).max(20).describe('All that the tool has. They replace its classification.'),
  reason: reasonField,
});

export const pathPreviewInputSchema = z.strictObject({
  revision: revisionChoiceSchema.default('live'),
  stage: deployedStageSchema,
  allowedTools: z.array(z.string()),
});

const nodeSchema = z.object({
  server: z.string(),
  tools: z.array(z.string()).describe('The first few.'),
  role: z
    .enum(['new', 'present', 'neighbour'])
    .describe('Tools of this server that are new at this step, those that the stage has already, or a neighbour’s.'),
  moreTools: z.number().nullable().describe('How many are not listed; null for a neighbour, whose are not counted.'),
});
export type PathNode = z.infer<typeof nodeSchema>;

export const pathPreviewSchema = z.object({
  steps: z
    .array(z.object({ leg: z.enum(LEGS), nodes: z.array(nodeSchema), moreServers: z.boolean() }))
    .describe('Any choice of one node per step that includes a new one is a new path. Empty when there is none.'),
  first: z.boolean().describe('Whether these would be the stage’s first paths.'),
  clashes: z.array(
    z.object({
      tool: z.string(),
      likeness: z.enum(LIKENESSES),
      other: z.object({ server: z.string(), tool: z.string() }),
    }),
  ),
});
export type PathPreview = z.infer<typeof pathPreviewSchema>;
