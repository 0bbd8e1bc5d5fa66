import { z } from 'zod';

// PLACEHOLDER
export const boundarySchema = z.object({});
export type Boundary = z.infer<typeof boundarySchema>;
