import type { JsonObject } from '@/lib/audit/snapshot/json';
import type { Call } from '../call';
import type { Control, Denial } from '../controls';

export interface Screened {
  /** When set, the result is withheld. */
  denial: Denial | null;
  /** What the caller gets. */
  result: JsonObject;
  /** The control that withheld, flagged or trimmed it. */
  control: Control | null;
  redaction: 'none' | 'flagged' | 'redacted' | 'blocked';
  records: number;
  responseBytes: number;
}

/** Takes any result, or an upstream error as `{ error }`. Rejects if the database cannot be reached. */
export async function screen(call: Call, result: JsonObject): Promise<Screened> {
  throw new Error(`The controls cannot judge ${call.method} with ${typeof result} yet.`);
}
