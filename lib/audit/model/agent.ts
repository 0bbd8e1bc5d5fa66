import { z } from 'zod';

// PLACEHOLDER
export const agentSchema = z.object({});
export type Agent = z.infer<typeof agentSchema>;
