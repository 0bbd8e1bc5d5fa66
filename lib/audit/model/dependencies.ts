import { z } from 'zod';

// PLACEHOLDER
export const dependenciesSchema = z.object({});
export type Dependencies = z.infer<typeof dependenciesSchema>;

export const dependenciesTraitsSchema = z.object({});

export function dependenciesTraits(_dependencies: Dependencies): z.infer<typeof dependenciesTraitsSchema> {
  return {};
}
