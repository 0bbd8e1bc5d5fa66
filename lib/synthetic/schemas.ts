import { z } from 'zod';
import { taskRunSchema } from '@/lib/audit/model/task-run';
import { MAX_TASK_FILE } from '@/lib/audit/synthetic/task-schema';
import { refSchema, requiredText, storable, textField, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';

const gatewaySchema = z.strictObject({
  name: requiredText(100).describe('As it is recorded for the servers that it guards, or as its events name it.'),
  url: requiredText(2000).describe('Its MCP endpoint, with {server} where a server’s name goes.'),
});

export const taskFileInputSchema = z.strictObject({
  name: requiredText(100),
  text: z
    .string()
    .max(MAX_TASK_FILE, `Keep this to ${MAX_TASK_FILE.toLocaleString('en')} characters.`)
    .refine((text) => storable(text) === text, 'Remove the NUL or broken Unicode character.')
    .describe('The tasks, as YAML.'),
  enabled: z.boolean().default(true),
  gateway: gatewaySchema.nullable().default(null).describe('Null for the Gatehouse gateway.'),
  token: textField(8000)
    .regex(/^[!-~]*$/, 'Give the token alone, without "Bearer" or a space.')
    .optional()
    .describe(
      'The synthetic identity’s bearer token at that gateway. Left out, it is kept while the origin is the same.',
    ),
});
export const taskFileChangeSchema = taskFileInputSchema.extend({
  version: z.number().int().describe('The version that was edited.'),
});

export const taskRunViewSchema = taskRunSchema.extend({ id: z.string(), startedAt: timeField });
export type TaskRunView = z.infer<typeof taskRunViewSchema>;

export const taskFileSchema = z.object({
  id: z.string(),
  name: z.string(),
  text: z.string(),
  enabled: z.boolean(),
  version: z.number(),
  gateway: gatewaySchema.nullable(),
  hasToken: z.boolean(),
  authorName: z.string(),
  savedAt: timeField,
  dueAt: timeField,
  running: z.boolean().describe('It is due, or a worker has it.'),
  tasks: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      controls: z.array(z.string()),
      lastRun: taskRunViewSchema.nullable(),
    }),
  ),
});
export type TaskFileView = z.infer<typeof taskFileSchema>;

export const taskRunQuerySchema = pageQuerySchema.extend({ task: textField(100).optional() });

export const decoysSchema = z.object({
  items: z.array(refSchema),
  tasks: z.string().describe('The shipped tasks, as YAML.'),
});
export type Decoys = z.infer<typeof decoysSchema>;
