import { z } from 'zod';
import { advisoriesSchema } from './advisories';
import { codeSchema, codeTraits, codeTraitsSchema } from './code';
import { dependenciesSchema, dependenciesTraits, dependenciesTraitsSchema } from './dependencies';
import { imageSchema, imageTraits, imageTraitsSchema } from './image';
import { leaksSchema } from './leaks';
import { releaseSchema, releaseTraits, releaseTraitsSchema } from './release';
import { repositorySchema } from './repository';
import { sourceMatchSchema } from './source-match';
import { isObserved, orReason } from './unobserved';

// What a server is, established without running it. Stored as JSON, so shapes change only by adding optional fields.

export const INSPECTION_PARTS = {
  /** What its registry says of this version, with signatures and attestations. */
  release: releaseSchema,
  /** The package beside its tagged source. */
  sourceMatch: sourceMatchSchema,
  /** How its repository is owned and kept. */
  repository: repositorySchema,
  dependencies: dependenciesSchema,
  /** Known vulnerabilities and malware in its tree. */
  advisories: advisoriesSchema,
  /** Secrets in its files, history and layers, redacted. */
  leaks: leaksSchema,
  /** Dangerous operations in its code, and the paths to them from tool arguments. */
  code: codeSchema,
  image: imageSchema,
};
export type InspectionPart = keyof typeof INSPECTION_PARTS;
export type Facts<Part extends InspectionPart> = z.infer<(typeof INSPECTION_PARTS)[Part]>;

/** A part is absent when no chosen rule reads it. */
export const inspectionSchema = z.object({
  release: orReason(releaseSchema),
  sourceMatch: orReason(sourceMatchSchema),
  repository: orReason(repositorySchema),
  dependencies: orReason(dependenciesSchema),
  advisories: orReason(advisoriesSchema),
  leaks: orReason(leaksSchema),
  code: orReason(codeSchema),
  image: orReason(imageSchema),
});
export type Inspection = z.infer<typeof inspectionSchema>;

/** What an approval or a baseline remembers of an inspection, so that a later one can be compared with it. */
export const traitsSchema = z.object({
  release: releaseTraitsSchema.optional(),
  dependencies: dependenciesTraitsSchema.optional(),
  code: codeTraitsSchema.optional(),
  image: imageTraitsSchema.optional(),
});
export type Traits = z.infer<typeof traitsSchema>;

export function traitsOf({ release, dependencies, code, image }: Inspection): Traits {
  return {
    ...(isObserved(release) && { release: releaseTraits(release) }),
    ...(isObserved(dependencies) && { dependencies: dependenciesTraits(dependencies) }),
    ...(isObserved(code) && { code: codeTraits(code) }),
    ...(isObserved(image) && { image: imageTraits(image) }),
  };
}
