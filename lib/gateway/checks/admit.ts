import type { Call } from '../call';
import type { Denial } from '../controls';

export interface Admission {
  /** Null lets the call through. With a `heldCallId`, it waits at the portal's /held-calls/{id}. */
  denial: Denial | null;
  /** The held call that it waits as, or whose approval it used. */
  heldCallId: string | null;
  /** The host that an argument is aimed at. */
  destination: string | null;
}

/** Rejects if the database cannot be reached, and the call must then be denied. */
export async function admit(call: Call): Promise<Admission> {
  throw new Error(`The controls cannot judge ${call.method} yet.`);
}
