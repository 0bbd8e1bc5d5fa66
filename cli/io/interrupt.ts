import { setMaxListeners } from 'node:events';
import { constants } from 'node:os';
import { tell } from './output';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Runs tasks that Ctrl-C asks to stop, and waits while each cleans up. An interrupted run gives null and sets the shell's
 * usual exit status. A second Ctrl-C ends the process at once.
 */
export async function interruptibly<T>(start: (signal: AbortSignal) => Promise<T>[]): Promise<T[] | null> {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const stop = (signal: NodeJS.Signals): void => {
    process.exitCode = 128 + constants.signals[signal];
    if (controller.signal.aborted) process.exit();
    tell('Interrupted. Cleaning up; no report is written.');
    controller.abort();
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    const tasks = start(controller.signal);
    await Promise.allSettled(tasks);
    return controller.signal.aborted ? null : await Promise.all(tasks);
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
  }
}
