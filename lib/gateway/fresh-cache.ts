import { now } from '@/lib/platform/clock';
import { AppError } from '@/lib/platform/errors';
import { withDeadline } from '@/lib/platform/wait';

const REVALIDATE_MS = 1500;
/** Under 5 s, which is how soon a change must hold at every process. */
const STALE_MS = 4500;

export interface FreshCache<Value> {
  /** Rejects when it has no answer that is fresh enough, and cannot get one. */
  get(key: string): Promise<Value | null>;
  forget(key: string): void;
}

/** By both clocks: one can be set back, and the other stands still while the machine sleeps. */
function stopwatch(): () => number {
  const [wall, steady] = [now().getTime(), performance.now()];
  return () => Math.max(now().getTime() - wall, performance.now() - steady);
}

function tooSlow(): AppError {
  return new AppError('unavailable', 'The gateway could not read its database in time. Try again.');
}

/**
 * Answers from memory, and reads again behind the answer, so a steady caller never waits for the database.
 * Misses are kept apart from hits, so that unknown keys cannot push known ones out.
 */
export function freshCache<Value>(load: (key: string) => Promise<Value | null>, capacity = 10_000): FreshCache<Value> {
  type Entry = { value: Value | null; age: () => number };
  const [hits, misses] = [new Map<string, Entry>(), new Map<string, Entry>()];
  const reading = new Map<string, Promise<Value | null>>();

  function forget(key: string): void {
    for (const map of [hits, misses, reading]) map.delete(key);
  }

  function keep(key: string, entry: Entry): void {
    forget(key);
    const map = entry.value === null ? misses : hits;
    map.set(key, entry);
    if (map.size > capacity) map.delete(map.keys().next().value as string);
  }

  function read(key: string): Promise<Value | null> {
    // An answer is as old as its question.
    const age = stopwatch();
    const answer: Promise<Value | null> = withDeadline(load(key), STALE_MS, tooSlow)
      .then((value) => {
        if (reading.get(key) === answer) keep(key, { value, age });
        return value;
      })
      .finally(() => {
        if (reading.get(key) === answer) reading.delete(key);
      });
    reading.set(key, answer);
    return answer;
  }

  async function get(key: string): Promise<Value | null> {
    const entry = hits.get(key) ?? misses.get(key);
    const age = entry?.age() ?? Infinity;
    if (entry && age < REVALIDATE_MS) return entry.value;
    const answer = reading.get(key) ?? read(key);
    if (!entry?.value || age >= STALE_MS) return answer;
    // A failure shows once the entry is stale.
    answer.catch(() => {});
    return entry.value;
  }

  return { get, forget };
}
