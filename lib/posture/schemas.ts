import { z } from 'zod';
import { suiteSchema } from '@/lib/audit/model/rule';
import { severitySchema } from '@/lib/audit/model/severity';
import { stageChoiceSchema, stageSchema } from '@/lib/inventory/stages';
import { idField, listParam, refSchema, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';

export const TARGETS = { passRate: 0.99, criticalOpen: 0, mttrHours: 24, coverage: 1 } as const;

export const MAX_DAYS = 366;

export const postureQuerySchema = z.object({
  stage: listParam(stageChoiceSchema).describe(
    'Default: the deployed fleet and `listed`, or intake while nothing is deployed.',
  ),
  ownerId: listParam(idField),
  serverId: listParam(idField),
  suite: listParam(suiteSchema),
  severity: listParam(severitySchema).describe('Narrows open findings and repairs.'),
  days: z.coerce.number<number>().int().min(1).max(MAX_DAYS).default(30).describe('The window for MTTR and trends.'),
});
export type PostureQuery = z.output<typeof postureQuerySchema>;

const signal = {
  value: z.number().nullable().describe('Null when there is no data.'),
  target: z.number(),
  met: z.boolean().nullable(),
};

const signalsSchema = z.object({
  passRate: z.object({ ...signal, passed: z.number(), failed: z.number() }),
  criticalOpen: z.object(signal),
  mttrHours: z.object({ ...signal, repairs: z.number() }),
  coverage: z.object({ ...signal, covered: z.number(), servers: z.number() }),
});
export type Signals = z.infer<typeof signalsSchema>;

export const postureSchema = signalsSchema.extend({
  stages: z
    .array(stageChoiceSchema)
    .describe('The stages counted. Pass them to a list to get the rows behind a number.'),
  intakeOnly: z.boolean().describe('Nothing is deployed, so intake is shown instead.'),
  scheduler: z.object({ running: z.boolean(), lastSeenAt: timeField.nullable() }),
  mttrHours: signalsSchema.shape.mttrHours.extend({
    bySeverity: z.record(severitySchema, z.number().nullable()),
    oldestOpenAt: timeField.nullable(),
  }),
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

const dayField = z.iso.date('Give a date as YYYY-MM-DD.');
export const postureReportQuerySchema = postureQuerySchema.pick({ stage: true, ownerId: true }).extend({
  from: dayField.optional().describe('The first UTC day. Default: 29 days before `to`.'),
  to: dayField.optional().describe('The last UTC day. Default, and at the latest: today.'),
});
export type PostureReportQuery = z.output<typeof postureReportQuerySchema>;

export const postureReportSchema = signalsSchema.extend({
  ...postureSchema.pick({ stages: true, intakeOnly: true, scheduler: true }).shape,
  from: z.iso.date(),
  to: z.iso.date(),
  madeAt: timeField,
  asOf: z.iso
    .date()
    .nullable()
    .describe('The last day of the period that is on record, which every signal but MTTR is of. Null if none is.'),
  trend: postureSchema.shape.trend.describe('By UTC day.'),
  byOwner: z.array(signalsSchema.extend({ owner: refSchema.nullable() })).describe('Worst first.'),
  byStage: z.array(signalsSchema.extend({ stage: stageSchema })),
  byOwasp: z.array(
    z.object({
      id: z.string().nullable().describe('Null for findings of no category, such as imported ones.'),
      name: z.string(),
      checked: z.boolean().describe('Whether any rule reports under it.'),
      openNow: z.record(severitySchema, z.number()).nullable().describe('Null while nothing is audited.'),
      serversNow: z.number().describe('Those with such a finding.'),
      repairs: z.number().describe('Of critical and high findings, in the period.'),
      mttrHours: z.number().nullable(),
    }),
  ),
});
export type PostureReport = z.infer<typeof postureReportSchema>;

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

const inboxItemSchema = z.object({
  id: z.string(),
  server: refSchema,
  text: z.string(),
  href: z.string(),
  severity: severitySchema.nullable(),
  since: timeField.nullable(),
  dueAt: timeField.nullable(),
});

export const inboxSchema = z.object({
  sections: z
    .array(
      z.object({
        id: z.string(),
        title: z.string(),
        total: z.number(),
        href: z.string().nullable().describe('The portal page with all of them.'),
        items: z.array(inboxItemSchema),
      }),
    )
    .describe('Most urgent first. Empty ones are left out.'),
  decided: z
    .array(inboxItemSchema)
    .describe(
      'The last week’s approvals and rejections of requests for the person’s servers, newest first. They await nobody.',
    ),
  gettingStarted: z.object({ servers: z.number(), people: z.number(), approvals: z.number() }),
});
export type Inbox = z.infer<typeof inboxSchema>;
