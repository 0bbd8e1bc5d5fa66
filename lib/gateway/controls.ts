import { z } from 'zod';

/** What can refuse or hold a call, as its event and its error name it. Ids are permanent. */
export const CONTROLS = {
  authentication: 'The caller’s token',
  approval: 'The server’s stage and approval',
  audience: 'The stage’s audience',
  'tool-list': 'The approved tools',
  definition: 'The approved definition',
  credential: 'The upstream credential',
  schema: 'The approved schema',
  'id-list': 'The allowed ids',
  'path-list': 'The allowed paths',
  'destination-list': 'The allowed destinations',
  'option-list': 'The allowed command options',
  tenant: 'The caller’s tenant',
  'output-fields': 'The allowed output fields',
  rate: 'The rate limit',
  'session-calls': 'The limit on calls in a session',
  records: 'The limit on records',
  files: 'The limit on files read',
  bytes: 'The limit on bytes',
  spend: 'The limit on spend',
  'result-instructions': 'The check for injected instructions',
  'result-secrets': 'The check for secrets',
  'read-then-send': 'The rule on sending after reading',
  'human-approval': 'A person’s approval',
  /** Not a defence: policy could not be read, or the event could not be written. */
  unavailable: 'The gateway’s own health',
} as const;
export type Control = keyof typeof CONTROLS;
export const controlSchema = z.enum(Object.keys(CONTROLS) as [Control]);

/** The JSON-RPC error code of a refusal. Its `data` has the `control`, the `eventId` and, if held, an `approvalUrl`. */
export const DENIED_CODE = -31403;

export interface Denial {
  control: Control;
  /** For the caller: the cause and what to do. Never quotes a payload. */
  message: string;
  /** Set when the call waits for a person. */
  heldCallId?: string;
}
