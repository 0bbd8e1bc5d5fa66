import { z } from 'zod';
import { severitySchema } from './severity';

/** One difference between the approved snapshot and a newer one. */
export const changeSchema = z.object({
  area: z.enum([
    'tool',
    'description',
    'schema',
    'annotations',
    'instructions',
    'prompt',
    'resource-template',
    'scopes',
    'destinations',
    'programs',
    'variables',
    'controls',
    'endpoint',
    'launch',
    'artifact',
  ]),
  kind: z.enum(['added', 'removed', 'changed']),
  tool: z.string().nullable(),
  severity: severitySchema,
  /** What changed and why it has this grade, in one line. */
  summary: z.string(),
  /** Text to diff word by word; JSON is indented, with sorted keys. */
  before: z.string().nullable(),
  after: z.string().nullable(),
});
export type Change = z.infer<typeof changeSchema>;
