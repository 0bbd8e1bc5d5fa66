import { after, MINUTE, now } from '@/lib/platform/clock';
import { messageOf } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import type { Message } from '../message';

export const SEND_TIMEOUT_MS = 15_000;

/** One attempt's message, with what is known only when it is sent. */
export interface Parcel {
  /** The same on every attempt, so that a receiver can drop a repeat. */
  id: string;
  sequence: number;
  message: Message;
  link: string;
  recipient: string | null;
}

/** Its message is stored and shown, so it holds nothing that the receiver wrote, which might echo a secret. */
export class SendError extends Error {
  override name = 'SendError';

  constructor(
    message: string,
    /** `isFinal`: the receiver refused this very message, and would again. */
    readonly advice: { isFinal?: boolean; waitMs?: number; status?: number } = {},
  ) {
    super(message);
  }
}

export function asSendError(error: unknown): SendError {
  return error instanceof SendError ? error : new SendError(storable(messageOf(error)).slice(0, 500));
}

/** When to try again: later with each failure, and never sooner than the receiver asked. */
export function retryTime(failures: number, { advice }: SendError): Date {
  const backoff = Math.min(2 ** failures * 1000, 5 * MINUTE) * (0.75 + Math.random() / 4);
  return after(now(), Math.max(backoff, advice.waitMs ?? 0));
}
