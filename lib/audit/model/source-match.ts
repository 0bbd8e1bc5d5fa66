import { z } from 'zod';
import { codePlaceSchema } from './code-place';

/** Worst first. `unverified` is build output with parts that no comparison can vouch for, such as inlined libraries. */
export const FILE_ORIGINS = ['unexplained', 'unverified', 'built', 'generated', 'identical'] as const;
const fileOriginSchema = z.enum(FILE_ORIGINS);
export type FileOrigin = z.infer<typeof fileOriginSchema>;

const matchedFileSchema = z.object({
  path: z.string(),
  origin: fileOriginSchema,
  reason: z.string().optional(),
  /** It runs, or decides what is installed. Given for unexplained files. */
  isCode: z.boolean().optional(),
  /** What it holds that the source does not. */
  places: z.array(codePlaceSchema).optional(),
});
export type MatchedFile = z.infer<typeof matchedFileSchema>;

const comparisonSchema = z.object({
  /** The package's folder in the repository; empty for its root. */
  directory: z.string(),
  /** Whether a manifest in the repository has the package's name. Null where that cannot be told. */
  namesPackage: z.boolean().nullable(),
  counts: z.record(fileOriginSchema, z.number()),
  /** Worst first, and cut off when there are many. `counts` covers all. */
  files: z.array(matchedFileSchema),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export const sourceMatchSchema = z.object({
  repository: z.string(),
  /** Null when the repository answered, and has neither the release's commit nor a tag for its version. */
  compared: comparisonSchema
    .extend({
      commit: z.string().nullable(),
      /** Null when the release names its commit. */
      tag: z.string().nullable(),
    })
    .nullable(),
});
export type SourceMatch = z.infer<typeof sourceMatchSchema>;
