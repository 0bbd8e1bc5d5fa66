import { setTimeout as sleep } from 'node:timers/promises';

/** Ends early, and without an error, when the signal fires. */
export async function rest(milliseconds: number, signal: AbortSignal): Promise<void> {
  await sleep(milliseconds, null, { signal }).catch(() => {});
}

function race<Value, Late>(
  work: Promise<Value>,
  milliseconds: number,
  whenLate: () => Late | Promise<Late>,
): Promise<Value | Late> {
  let timer: NodeJS.Timeout;
  const late = new Promise<Late>((resolve) => (timer = setTimeout(() => resolve(whenLate()), milliseconds)));
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Rejects with `tooSlow()` once the time is up. The work itself goes on. */
export function withDeadline<Value>(work: Promise<Value>, milliseconds: number, tooSlow: () => Error): Promise<Value> {
  return race<Value, never>(work, milliseconds, () => Promise.reject(tooSlow()));
}

/** For work that is worth a short wait and no more, such as a goodbye. */
export async function waitAtMost(work: Promise<unknown>, milliseconds: number): Promise<void> {
  await race(work, milliseconds, () => null);
}
