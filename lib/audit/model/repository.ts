import { z } from 'zod';

// PLACEHOLDER
export const repositorySchema = z.object({});
export type Repository = z.infer<typeof repositorySchema>;
