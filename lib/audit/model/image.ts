import { z } from 'zod';

// PLACEHOLDER
export const imageSchema = z.object({});
export type Image = z.infer<typeof imageSchema>;

export const imageTraitsSchema = z.object({});

export function imageTraits(_image: Image): z.infer<typeof imageTraitsSchema> {
  return {};
}
