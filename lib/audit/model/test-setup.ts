import { z } from 'zod';

export const SEED_LIMITS = { files: 100, bytes: 2 * 1024 * 1024 };

const relativePath = z
  .string()
  .min(1)
  .max(255)
  .refine(
    (path) => !/[\0\\]/.test(path) && path.split('/').every((part) => !['', '.', '..'].includes(part)),
    'Give a path inside the folder, such as notes/today.md.',
  );

/** What a person supplies so that calls get deeper. */
export const testSetupSchema = z.object({
  /** Valid arguments by tool, tried before generated ones. `{work}` stands for the allowed folder. */
  samples: z.record(z.string().max(300), z.array(z.record(z.string(), z.unknown())).max(10)).default({}),
  /** Put into the allowed folder before each start. */
  seedFiles: z
    .array(z.object({ path: relativePath, base64: z.base64() }))
    .max(SEED_LIMITS.files)
    .refine(
      (files) => files.reduce((sum, { base64 }) => sum + base64.length * 0.75, 0) <= SEED_LIMITS.bytes,
      `Seed files may have ${SEED_LIMITS.bytes / 1024 / 1024} MB in all.`,
    )
    .default([]),
});
export type TestSetup = z.infer<typeof testSetupSchema>;

export const NO_SETUP: TestSetup = { samples: {}, seedFiles: [] };
