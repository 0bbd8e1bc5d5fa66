import { z } from 'zod';

// PLACEHOLDER
export const releaseSchema = z.object({});
export type Release = z.infer<typeof releaseSchema>;

export const releaseTraitsSchema = z.object({});

export function releaseTraits(_release: Release): z.infer<typeof releaseTraitsSchema> {
  return {};
}
