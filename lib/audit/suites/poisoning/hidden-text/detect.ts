import { disguisesIn } from '../reveal/readings';
import { NOT_PLAIN_ASCII } from '../reveal/unseen';
import type { Signal } from '../signal';
import { disguiseSignals } from './disguise-signals';
import { invisibleSignals } from './invisible-signals';

/** In one string. More of the same would say nothing new. */
const MAX_OF_A_KIND = 50;

export function detectHiddenText(text: string): Signal[] {
  const uncovered = disguisesIn(text);
  if (uncovered.length === 0 && !NOT_PLAIN_ASCII.test(text)) return [];
  const counts = new Map<string, number>();
  return [...disguiseSignals(text, uncovered), ...invisibleSignals(text)].filter(({ does, severity }) => {
    const count = counts.get(severity + does) ?? 0;
    counts.set(severity + does, count + 1);
    return count < MAX_OF_A_KIND;
  });
}
