import { z } from 'zod';
import { codePlaceSchema } from './code-place';

// Nothing here holds a secret, a part of one, or a hash of one: a weak password could be guessed from its hash.

const leakSchema = z.object({
  /** In words, such as "GitHub token". */
  kind: z.string(),
  category: z.enum(['credential', 'certificate', 'customer-records']),
  /**
   * - `certain`: its format, or its name and randomness together, leave little doubt.
   * - `possible`: it may as well be a default, an id or made up.
   * - `public`: it is meant to be handed out, like a browser's key.
   */
  certainty: z.enum(['certain', 'possible', 'public']),
  /** `local` is a file that Git ignores, and so nobody else gets. */
  setting: z.enum(['shipped', 'sample', 'local']),
  origin: z.enum(['file', 'history', 'layer', 'image-config']),
  /** The commit or layer that brought it. */
  revision: z.string().optional(),
  place: codePlaceSchema,
});
export type Leak = z.infer<typeof leakSchema>;

/** What is searched for secrets apart from the rest, so that a gap in one leaves the others whole. */
const searchSchema = z.object({
  leaks: z.array(leakSchema),
  /** How many texts were read. */
  read: z.number(),
  /** What could not be read, in sentences. */
  gaps: z.array(z.string()),
  /** A clone that was made without its earlier commits. */
  shallow: z.boolean().optional(),
});
export type LeakSearch = z.infer<typeof searchSchema>;

export const leaksSchema = z.object({
  files: searchSchema,
  /** Absent without a Git repository. */
  history: searchSchema.optional(),
  /** An image's layers and configuration. Absent for anything else. */
  image: searchSchema.optional(),
});
export type Leaks = z.infer<typeof leaksSchema>;
