import type { Verification } from './schemas';

/** What a verification covered, in sentences. */
export function coverageOf({ events, checkpoints, signedThrough, erasedByRetention, intact }: Verification): string {
  const count = (n: number, noun: string): string => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
  const unsigned = intact ? events - signedThrough : 0;
  return [
    `Read ${count(events, 'event')} and matched ${count(checkpoints, 'checkpoint')}.`,
    unsigned > 0 && `The next checkpoint will cover ${count(unsigned, 'more event')}.`,
    erasedByRetention > 0 && `Retention erased ${count(erasedByRetention, 'payload')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
