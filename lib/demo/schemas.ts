import { z } from 'zod';
import { serverSummarySchema } from '@/lib/inventory/schemas';
import { SAMPLE_NAMES, SAMPLES } from './samples/fleet';

export const demoSchema = z.object({
  samples: z.array(
    z.object({
      name: z.enum(SAMPLE_NAMES),
      example: z.string().describe('What it is an example of.'),
      shows: z.string(),
      fault: z
        .object({ present: z.boolean(), repair: z.string().describe('What repairing it does.') })
        .nullable()
        .describe('Null when it has nothing to repair.'),
      server: serverSummarySchema,
    }),
  ),
});
export type Demo = z.infer<typeof demoSchema>;

const WITH_FAULTS = SAMPLE_NAMES.filter((name) => SAMPLES[name].fault);

export const faultChangeSchema = z.strictObject({
  present: z.boolean().describe('False repairs the faults, and true brings them back.'),
  samples: z.array(z.enum(WITH_FAULTS)).max(WITH_FAULTS.length).default(WITH_FAULTS).describe('Default: all.'),
});
