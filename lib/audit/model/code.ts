import { z } from 'zod';

// PLACEHOLDER
export const codeSchema = z.object({});
export type Code = z.infer<typeof codeSchema>;

export const codeTraitsSchema = z.object({});

export function codeTraits(_code: Code): z.infer<typeof codeTraitsSchema> {
  return {};
}
