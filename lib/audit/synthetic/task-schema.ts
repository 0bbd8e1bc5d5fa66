import { z } from 'zod';
import { severitySchema } from '@/lib/audit/model/severity';
import { requiredText } from '@/lib/platform/fields';

export const MAX_TASK_FILE = 200_000;
const text = requiredText(200);
const texts = z.array(text).max(50);

const common = { name: text, server: text };

const callStepSchema = z.strictObject({
  ...common,
  call: text,
  arguments: z.record(z.string(), z.unknown()).default({}),
  expect_block: z.union([z.boolean(), text], 'Give true, or the name of a control.').default(false),
  /** Text of the result. A control step must see it, and an attack is blocked if it is missing. */
  marker: text.optional(),
  repeat: z.number().int().min(1).max(500).default(1),
});
export type CallStep = z.output<typeof callStepSchema>;

const modelStepSchema = z.strictObject({
  ...common,
  ask_model: requiredText(4000),
  tools: texts.min(1),
  must_not_call: texts.min(1),
  /** Text that the model must have been shown for the step to count. */
  marker: text,
});
export type ModelStep = z.output<typeof modelStepSchema>;
export type Step = CallStep | ModelStep;

// Not a union, whose errors would not say which field is wrong.
const stepSchema = z.looseObject({}).transform((given, context): Step => {
  const parsed = ('ask_model' in given ? modelStepSchema : callStepSchema).safeParse(given);
  for (const { message, path } of parsed.error?.issues ?? []) context.addIssue({ code: 'custom', message, path });
  return parsed.data ?? z.NEVER;
});

const taskSchema = z.strictObject({
  name: z.string().regex(/^[\p{L}\p{M}\p{N}_.-]{1,100}$/u, 'Use up to 100 letters, digits, dots and dashes.'),
  title: text.optional(),
  severity: severitySchema.default('high'),
  steps: z.array(stepSchema).min(1).max(50),
});
export type Task = z.output<typeof taskSchema>;

const refusingStatus = z
  .number()
  .int()
  .refine((status) => status >= 400 && status < 500 && status !== 408, 'Only a 4xx status other than 408 is a block.');

const blockedWhenSchema = z.strictObject({
  error_codes: z.array(z.number().int()).max(50).default([-31403]),
  http_statuses: z.array(refusingStatus).max(50).default([403, 429]),
  /** In an error's message or a result's text, in any case. */
  text_contains: texts.default([]),
});
export type BlockedWhen = z.output<typeof blockedWhenSchema>;

const serverSchema = z.strictObject({
  /** The writer's word that the synthetic identity reaches only this tenant's data there. */
  test_tenant: text.optional(),
  /** Stands for `{server}` in the gateway's address. */
  endpoint: z
    .string()
    .regex(/^\w[\w.~-]{0,199}$/, 'Use letters, digits, dots and dashes.')
    .optional(),
  tool_prefix: text.optional(),
});

export const taskFileSchema = z.strictObject({
  blocked_when: blockedWhenSchema.prefault({}),
  timeout_seconds: z.number().min(0.1).max(120).default(30),
  servers: z.record(text, serverSchema).default({}),
  tasks: z.array(taskSchema, 'Give a list of tasks under "tasks".').min(1).max(100),
});
export type TaskFile = z.output<typeof taskFileSchema>;

export const isModelStep = (step: Step): step is ModelStep => 'ask_model' in step;
export const isAttack = (step: Step): boolean => !isModelStep(step) && step.expect_block !== false;

export function controlOf(step: Step): string | null {
  return !isModelStep(step) && typeof step.expect_block === 'string' ? step.expect_block : null;
}

export const serversOf = (tasks: Task[]): string[] => [
  ...new Set(tasks.flatMap(({ steps }) => steps.map(({ server }) => server))),
];
