import { z } from 'zod';
import { suiteSchema } from '@/lib/audit/model/rule';
import { severitySchema } from '@/lib/audit/model/severity';
import { stageChoiceSchema, stageSchema } from '@/lib/inventory/stages';
import { idField, listParam, refSchema, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';

export const TARGETS = { passRate: 0.99, criticalOpen: 0, mttrHours: 24, coverage: 1 } as const;

export const postureQuerySchema = z.object({
  stage: listParam(stageChoiceSchema).describe(
    'Default: the deployed fleet and `listed`, or intake while nothing is deployed.',
  ),
  ownerId: listParam(idField),
  serverId: listParam(idField),
  suite: listParam(suiteSchema),
  severity: listParam(severitySchema).describe('Narrows open findings and repairs.'),
  days: z.coerce.number<number>().int().min(1).max(366).default(30).describe('The window for MTTR and trends.'),
});
export type PostureQuery = z.output<typeof postureQuerySchema>;

const signal = {
  value: z.number().nullable().describe('Null when there is no data.'),
  target: z.number(),
  met: z.boolean().nullable(),
};

export const postureSchema = z.object({
  stages: z
    .array(stageChoiceSchema)
    .describe('The stages counted. Pass them to a list to get the rows behind a number.'),
  intakeOnly: z.boolean().describe('Nothing is deployed, so intake is shown instead.'),
  scheduler: z.object({ running: z.boolean(), lastSeenAt: timeField.nullable() }),
  passRate: z.object({ ...signal, passed: z.number(), failed: z.number() }),
  criticalOpen: z.object(signal),
  mttrHours: z.object({
    ...signal,
    repairs: z.number(),
    bySeverity: z.record(severitySchema, z.number().nullable()),
    oldestOpenAt: timeField.nullable(),
  }),
  coverage: z.object({ ...signal, covered: z.number(), servers: z.number() }),
  openFindings: z.record(severitySchema, z.number()),
  serversByStage: z.partialRecord(stageSchema, z.number()),
  trend: z
    .array(
      z.object({
        day: z.iso.date(),
        passRate: z.number().nullable(),
        criticalOpen: z.number().nullable(),
        mttrHours: z.number().nullable().describe('Over the repairs of that day.'),
        coverage: z.number().nullable(),
      }),
    )
    .describe('By UTC day; the last is now.'),
});
export type Posture = z.infer<typeof postureSchema>;

export const countedResultQuerySchema = postureQuerySchema.extend({
  ...pageQuerySchema.shape,
  cursor: z
    .string()
    .regex(/^[\w.:-]{1,200}$/)
    .optional(),
  counted: z.enum(['passed', 'failed']).optional(),
});
export const countedResultSchema = z.object({
  id: z.string(),
  server: refSchema,
  rule: z.string(),
  title: z.string(),
  suite: suiteSchema,
  counted: z.enum(['passed', 'failed']),
  since: timeField,
});
export type CountedResult = z.infer<typeof countedResultSchema>;

export const repairQuerySchema = postureQuerySchema.extend(pageQuerySchema.shape);
export const repairSchema = z.object({
  id: z.string(),
  server: refSchema,
  finding: refSchema,
  severity: severitySchema,
  hours: z.number(),
  openedAt: timeField,
  repairedAt: timeField,
});
export type RepairView = z.infer<typeof repairSchema>;

export const inboxSchema = z.object({
  sections: z
    .array(
      z.object({
        id: z.string(),
        title: z.string(),
        total: z.number(),
        href: z.string().nullable().describe('The portal page with all of them.'),
        items: z.array(
          z.object({
            id: z.string(),
            server: refSchema,
            text: z.string(),
            href: z.string(),
            severity: severitySchema.nullable(),
            since: timeField.nullable(),
            dueAt: timeField.nullable(),
          }),
        ),
      }),
    )
    .describe('Most urgent first. Empty ones are left out.'),
  gettingStarted: z.object({ servers: z.number(), people: z.number(), approvals: z.number() }),
});
export type Inbox = z.infer<typeof inboxSchema>;
