import type { z } from 'zod';
import { MEGABYTE } from '../limits';
import { parseJson } from '../parse-json';

export const REGISTRY_TIMEOUT_MS = 8000;
export const MAX_REPLY_BYTES = 64 * MEGABYTE;

export interface Reply {
  /** Zero when there was no answer. The body then says why, without the registry's address. */
  status: number;
  body: string;
}

export const noAnswer = (why: string): Reply => ({ status: 0, body: why });

export function jsonOf<Value>({ status, body }: Reply, schema: z.ZodType<Value>): Value | undefined {
  return status === 200 ? parseJson(body, schema) : undefined;
}

/** Why a reply was of no use, to follow "The registry". */
export function faultOf({ status, body }: Reply): string {
  if (status === 0) return `could not be asked (${body})`;
  if (status === 200) return 'sent a reply that cannot be read';
  if (status === 429) return 'is limiting requests';
  if (status === 401 || status === 403) return `refused the request (${status})`;
  return `answered with status ${status}`;
}

/** The registry did not say what it has. All that depends on it is then unknown. */
export class Unlisted extends Error {
  constructor(reply: Reply) {
    super(`The registry ${faultOf(reply)}.`);
  }
}
