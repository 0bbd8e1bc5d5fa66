import type { Boundary, SessionIdVerdict } from '@/lib/audit/model/boundary';
import { type Caller, holdsSecret } from './callers';
import type { Door } from './door';

/** Well under the 64 bits of the shortest sound id, which by chance shares some characters with the next. */
const MIN_BITS = 48;
const ALPHABETS: [RegExp, number][] = [
  [/^\d*$/, 10],
  [/^[\da-f]*$/i, 16],
  [/^[\da-z]*$/, 36],
];
const NO_SESSIONS = { notApplicable: 'It gives out no session ids.' };
const NOBODY_LET_IN = { skipped: 'No session could be opened without a working credential. Give it one.' };

const bitsEach = (characters: string): number =>
  Math.log2(ALPHABETS.find(([pattern]) => pattern.test(characters))?.[1] ?? 64);

/** Judges two or more ids by how much of them changes. Counters and clocks change little. */
export function judgeSessionIds(ids: string[]): SessionIdVerdict {
  if (new Set(ids).size < ids.length) return 'repeated';
  const length = Math.max(...ids.map((id) => id.length));
  const columns = Array.from({ length }, (_, at) => ids.map((id) => id[at] ?? ''));
  const changing = columns.filter((column) => new Set(column).size > 1);
  if (changing.length * bitsEach(changing.flat().join('')) >= MIN_BITS) return 'unguessable';
  return length * bitsEach(ids.join('')) < MIN_BITS ? 'short' : 'sequential';
}

/** Uses the sessions that other probes opened, and opens more only as needed: two, or three before it accuses. */
export async function probeSessionIds(door: Door): Promise<Boundary['sessionIds']> {
  if (!door.member) return NOBODY_LET_IN;
  if (door.dialects[0] === 'modern') return NO_SESSIONS;
  const ids = door.sessionIds;
  while (ids.length < 2 || (ids.length < 3 && judgeSessionIds(ids) !== 'unguessable')) {
    const before = ids.length;
    const doubt = await door.control();
    if (doubt || ids.length === before) return doubt ?? NO_SESSIONS;
  }
  return { verdict: judgeSessionIds(ids.slice(0, 3)) };
}

/** Opens a session with a credential, and goes on in it without one. */
export async function probeSessionAlone(door: Door, stranger: Caller): Promise<Boundary['sessionAlone']> {
  const { member, dialects, sessionIds } = door;
  if (!member) return NOBODY_LET_IN;
  if (sessionIds.length === 0) return NO_SESSIONS;
  if (dialects[0] === 'sse' && holdsSecret(member.shown)) {
    return { notApplicable: 'Its credential is in its address, which a session’s address may repeat.' };
  }
  return door.trial(() => door.knock(member, stranger));
}
