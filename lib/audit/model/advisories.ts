import { z } from 'zod';

// PLACEHOLDER
export const advisoriesSchema = z.object({});
export type Advisories = z.infer<typeof advisoriesSchema>;
