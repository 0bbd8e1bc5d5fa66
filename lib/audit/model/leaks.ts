import { z } from 'zod';

// PLACEHOLDER
export const leaksSchema = z.object({});
export type Leaks = z.infer<typeof leaksSchema>;
