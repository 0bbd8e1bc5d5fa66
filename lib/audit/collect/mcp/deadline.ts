import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { CollectError } from '../collect-error';
import { FIXES } from '../fixes';

/** Ends a conversation with a server: on time, on cancellation, or on a fault that no retry can mend. */
export interface Deadline {
  signal: AbortSignal;
  timeoutMs: number;
  fail(error: CollectError): void;
  /** The work's result, or the reason for ending it. */
  race<T>(work: Promise<T>): Promise<T>;
}

export interface RunningDeadline extends Deadline {
  /** Stops the clock. Cancellation and faults still end the conversation. */
  lift(): void;
  release(): void;
}

export async function withDeadline<T>(options: CollectOptions, work: (deadline: Deadline) => Promise<T>): Promise<T> {
  const deadline = startDeadline(options);
  try {
    return await work(deadline);
  } finally {
    deadline.release();
  }
}

/** The caller releases it. */
export function startDeadline(options: CollectOptions): RunningDeadline {
  const { timeoutMs, signal: cancelled, surface } = options;
  cancelled?.throwIfAborted();
  const controller = new AbortController();
  const ended = new Promise<never>((_, reject) => {
    controller.signal.addEventListener('abort', () => reject(controller.signal.reason));
  });
  ended.catch(() => undefined);
  const timer = setTimeout(() => {
    const message = `The server did not answer within ${timeoutMs / 1000} s. ${FIXES[surface].timeout}`;
    controller.abort(new CollectError('timeout', message));
  }, timeoutMs);
  const cancel = (): void => controller.abort(cancelled?.reason);
  cancelled?.addEventListener('abort', cancel);
  return {
    signal: controller.signal,
    timeoutMs,
    fail: (error) => controller.abort(error),
    race: (promise) => Promise.race([ended, promise]),
    lift: () => clearTimeout(timer),
    release() {
      clearTimeout(timer);
      cancelled?.removeEventListener('abort', cancel);
    },
  };
}
