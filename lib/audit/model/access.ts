import { z } from 'zod';
import { agentSchema } from './agent';
import { boundarySchema } from './boundary';
import { localAccessSchema } from './local-access';
import { matrixSchema } from './matrix';
import { orReason } from './unobserved';

/** Who a server lets in, as seen from outside. A part is absent when no chosen rule reads it. */
export const accessSchema = z.object({
  /** What a hosted server answers to requests that need no set-up. */
  boundary: orReason(boundarySchema),
  /** What it answers to test identities. */
  matrix: orReason(matrixSchema),
  /** A local server’s HTTP mode, and the credentials that it is given. */
  localAccess: orReason(localAccessSchema),
  /** An A2A agent: the subject itself, or the one whose card stands beside it. */
  agent: orReason(agentSchema),
});
export type Access = z.infer<typeof accessSchema>;
export type AccessPart = keyof Access;
