import { z } from 'zod';
import type { Actor } from '@/lib/access/permissions';

export const revisionChoiceSchema = z.enum(['live', 'candidate']);
export type RevisionChoice = z.infer<typeof revisionChoiceSchema>;

/** Who asks, and about which revision of the server `id`. */
export interface Target {
  actor: Actor;
  id: string;
  revision: RevisionChoice;
}
