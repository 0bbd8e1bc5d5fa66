import { shorten } from '@/lib/audit/text/shorten';
import { digestOf } from '@/lib/platform/hash';

const MAX_NAME = 200;

/** A name from a server, short enough to index. Two long names stay apart by their hashes. */
export function boundedName(name: string): string {
  return name.length <= MAX_NAME ? name : `${shorten(name, MAX_NAME - 16)}${digestOf(name).slice(-16)}`;
}
