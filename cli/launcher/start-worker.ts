import { checkAddressIsFree, type Address } from './address';
import { joinPortal } from './join-portal';
import { runUntilStopped } from './lifetime';
import { startWorkerService } from './services';
import { say } from './terminal';

/** Runs one more worker for a portal elsewhere, until a signal comes. */
export function startWorker(givenDataDir?: string, health?: Address): Promise<never> {
  return runUntilStopped(async (defer) => {
    if (health) await checkAddressIsFree(health, '--health-port');
    await joinPortal('worker', givenDataDir);
    defer((await startWorkerService(health)).stop);
    say('The worker is running. Ctrl-C stops it.');
  });
}
