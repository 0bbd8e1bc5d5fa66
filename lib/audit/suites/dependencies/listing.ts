import { digestOf } from '@/lib/platform/hash';

const SHOWN = 30;

/** A bounded list for evidence. A cut one ends in a hash of the whole, so that triage ends when any of it changes. */
export function listing(items: readonly string[]): string {
  if (items.length <= SHOWN) return items.join(', ');
  return `${items.slice(0, SHOWN).join(', ')}, and ${items.length - SHOWN} more (${digestOf(items).slice(0, 23)})`;
}
