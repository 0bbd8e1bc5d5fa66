import { RUN_IN_DOCKER } from '@/lib/audit/collect/sandbox/in-docker';
import { AppError, messageOf } from '@/lib/platform/errors';
import { say } from './terminal';

export type Defer = (cleanUp: () => unknown) => void;

/** npm passes on the Ctrl-C that the terminal has already sent, so two at once are one. */
const ECHO_MS = 1_000;

/** npm runs us through a shell that may not pass signals on, and `kill -9` of npm passes on nothing. */
function whenNpmEnds(listener: () => void): void {
  if (!['start', 'npx'].includes(process.env.npm_lifecycle_event ?? '')) return;
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    listener();
  }, 250).unref();
}

/**
 * Runs `start`, keeps what it started until a signal comes, then undoes it in reverse order and ends the process.
 * A step that a signal interrupts needs no clean-up of its own, since children stop when this process ends.
 */
export async function runUntilStopped(start: (defer: Defer) => Promise<void>): Promise<never> {
  if (process.platform === 'win32') throw new AppError('unavailable', `Gatehouse needs Linux. ${RUN_IN_DOCKER}`);
  const cleanUps: (() => unknown)[] = [];
  const signalled = new Promise<void>((resolve) => {
    let first: number | undefined;
    function onSignal(): void {
      first ??= performance.now();
      if (performance.now() - first > ECHO_MS) process.exit(130);
      resolve();
    }
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, onSignal);
    whenNpmEnds(resolve);
  });

  try {
    await Promise.race([start((cleanUp) => cleanUps.push(cleanUp)).then(() => signalled), signalled]);
    say('Stopping…');
  } finally {
    while (cleanUps.length > 0) {
      try {
        await cleanUps.pop()?.();
      } catch (error) {
        say(messageOf(error));
      }
    }
  }
  process.exit(0);
}
