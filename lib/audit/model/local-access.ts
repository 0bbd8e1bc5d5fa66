import { z } from 'zod';

// PLACEHOLDER
export const localAccessSchema = z.object({});
export type LocalAccess = z.infer<typeof localAccessSchema>;
