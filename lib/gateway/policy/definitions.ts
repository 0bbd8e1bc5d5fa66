import type { Catalogue } from '@/lib/audit/model/snapshot';
import { hashEntry } from '@/lib/audit/snapshot/normalise';
import { byName } from '@/lib/audit/snapshot/tools';

const KINDS = ['tools', 'prompts', 'resourceTemplates'] as const;
export type DefinitionKind = (typeof KINDS)[number];

/** A hash for each key. One covers every entry that bears the name, so a second of the same name is a change. */
export type Definitions = ReadonlyMap<string, string>;

export const keyOf = (kind: DefinitionKind, name: string): string => `${kind}/${name}`;

const known = new WeakMap<Catalogue, Definitions>();

export function definitionsOf(catalogue: Catalogue): Definitions {
  const earlier = known.get(catalogue);
  if (earlier) return earlier;
  const definitions = new Map([['instructions', hashEntry(catalogue.instructions)]]);
  for (const kind of KINDS) {
    for (const [name, entries] of byName(catalogue[kind])) {
      definitions.set(keyOf(kind, name), entries.map(hashEntry).sort().join());
    }
  }
  known.set(catalogue, definitions);
  return definitions;
}

/** The keys of the approved definitions that are now different or gone. */
export function changedIn(seen: Definitions, approved: Definitions): string[] {
  return [...approved].filter(([key, hash]) => seen.get(key) !== hash).map(([key]) => key);
}
