import { shorten } from '@/lib/audit/text/shorten';
import { messageOf } from '@/lib/platform/errors';
import type { Redactor } from './secrets/redact';

const REASON_CHARS = 600;

/** The outcome of a part that threw. Redacts before it cuts, so that no part of a secret is left at the edge. */
export function skippedFor(error: unknown, redactor: Redactor, signal: AbortSignal | undefined): { skipped: string } {
  signal?.throwIfAborted();
  return { skipped: shorten(redactor.text(messageOf(error)), REASON_CHARS) };
}
