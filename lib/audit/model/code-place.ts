import { z } from 'zod';

export const codePlaceSchema = z.object({
  /** From the root of the package, folder, repository or image, with forward slashes. */
  file: z.string(),
  /** From 1. */
  line: z.number(),
  column: z.number().optional(),
  /** A short, redacted excerpt. */
  text: z.string(),
  /** What happens there, such as "passed to run()". */
  note: z.string().optional(),
});
export type CodePlace = z.infer<typeof codePlaceSchema>;
