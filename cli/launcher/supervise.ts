import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@/lib/platform/errors';
import type { Child } from './processes';
import { say } from './terminal';

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;
/** A child that lasted this long was healthy, so its next restart is prompt again. */
const STEADY_MS = 60_000;

export interface Service {
  restarts(): number;
  stop(): Promise<void>;
}

/** Starts a child and restarts it whenever it ends, ever more slowly. Rejects if the first start does. */
export async function supervise(name: string, start: () => Child | Promise<Child>): Promise<Service> {
  const stopping = new AbortController();
  const { signal } = stopping;
  let child = await start();
  let restarts = 0;

  async function keepRunning(): Promise<void> {
    let delay = FIRST_DELAY_MS;
    while (!signal.aborted) {
      const since = performance.now();
      const how = await child.ended;
      if (signal.aborted) return;
      if (performance.now() - since > STEADY_MS) delay = FIRST_DELAY_MS;
      say(`${name} stopped (${how}). Restarting it in ${delay / 1000} s.`);
      try {
        await sleep(delay, undefined, { signal });
        restarts += 1;
        child = await start();
      } catch (error) {
        if (!signal.aborted) say(messageOf(error));
      }
      delay = Math.min(delay * 2, LONGEST_DELAY_MS);
    }
    // Asked to stop in the middle of a restart.
    await child.stop();
  }

  const supervision = keepRunning();
  return {
    restarts: () => restarts,
    async stop() {
      stopping.abort();
      await Promise.all([child.stop(), supervision]);
    },
  };
}
