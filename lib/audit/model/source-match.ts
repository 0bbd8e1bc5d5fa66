import { z } from 'zod';

// PLACEHOLDER
export const sourceMatchSchema = z.object({});
export type SourceMatch = z.infer<typeof sourceMatchSchema>;
