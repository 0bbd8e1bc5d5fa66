import { z } from 'zod';

// PLACEHOLDER
export const matrixSchema = z.object({});
export type Matrix = z.infer<typeof matrixSchema>;
