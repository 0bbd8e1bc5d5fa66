import { joinPortal } from './join-portal';
import { runUntilStopped } from './lifetime';
import { startWorkerService } from './services';
import { say } from './terminal';

/** Runs one more worker for a portal elsewhere, until a signal comes. */
export function startWorker(givenDataDir?: string): Promise<never> {
  return runUntilStopped(async (defer) => {
    await joinPortal('worker', givenDataDir);
    defer((await startWorkerService()).stop);
    say('The worker is running. Ctrl-C stops it.');
  });
}
