import type { Relisting } from '@/lib/audit/model/behaviour';
import { hashEntry, normalise } from '@/lib/audit/snapshot/normalise';
import { byName } from '@/lib/audit/snapshot/tools';
import type { World } from '../world/world';

type Difference = Relisting['tools'][number];

const MAX_DIFFERENCES = 50;
const MAX_DIFFERENCE_CHARS = 200_000;

/** The tools whose definitions differ, whatever their order. */
export function differences(before: readonly unknown[], after: readonly unknown[]): Difference[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  const [was, is] = [byName(before), byName(after)];
  const hashes = (entries: unknown[] = []): string => entries.map(hashEntry).sort().join();
  return [...new Set([...was.keys(), ...is.keys()])]
    .sort()
    .filter((name) => hashes(was.get(name)) !== hashes(is.get(name)))
    .map((name) => ({ name, before: was.get(name)?.at(-1) ?? null, after: is.get(name)?.at(-1) ?? null }));
}

/** Nothing when there is no difference. */
export function relisting(about: Omit<Relisting, 'tools'>, changed: Difference[], world: World): Relisting[] {
  let room = MAX_DIFFERENCE_CHARS;
  const tools = changed.slice(0, MAX_DIFFERENCES).map(({ name, before, after }): Difference => {
    const kept = (definition: unknown, note: string): unknown => {
      const json = JSON.stringify(normalise(definition), (_, value: unknown) =>
        typeof value === 'string' ? world.stable(value) : value,
      );
      if (definition !== null && json.length > room) return { name, description: note };
      room -= json.length;
      return JSON.parse(json);
    };
    return { name, before: kept(before, '(too long to keep)'), after: kept(after, '(changed, and too long to keep)') };
  });
  return tools.length > 0 ? [{ ...about, tools }] : [];
}
