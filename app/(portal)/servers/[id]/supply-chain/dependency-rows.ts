import type { Advisories, Advisory } from '@/lib/audit/model/advisories';
import {
  chainsOf,
  dependenciesTraits,
  packageKey,
  type Dependencies,
  type DependenciesTraits,
  type Dependency,
} from '@/lib/audit/model/dependencies';
import { groupBy } from '@/lib/audit/snapshot/json';
import type { Columns } from '@/lib/sheets/csv';

export interface DependencyRow {
  name: string;
  version: string;
  /** Null for one that is only in the approved tree. */
  entry: Dependency | null;
  own: boolean;
  /** What brings it in, from a direct dependency down. */
  via: string[];
  advisories: Advisory[];
  /** How it differs from the approved tree. */
  change: string | null;
}

export const DEPENDENCY_COLUMNS: Columns<DependencyRow> = {
  Package: (row) => row.name,
  Version: (row) => row.version,
  Direct: (row) => row.entry?.direct,
  Via: (row) => row.via.join(' › '),
  'Install script': (row) => row.entry && Boolean(row.entry.installScript),
  Advisories: (row) => row.advisories.map(({ id }) => id),
  'Since approval': (row) => row.change,
};

/** `npm:@scope/name@1.0.0` is `npm:@scope/name` and `1.0.0`. */
function split(key: string): [id: string, version: string] {
  const at = key.indexOf('@', key.indexOf(':') + 2);
  return [key.slice(0, at), key.slice(at + 1)];
}

/** One row for each package: those with advisories first, then differences, then direct dependencies. */
export function dependencyRows(
  tree: Dependencies,
  advisories: Advisories | null,
  approved: DependenciesTraits | undefined,
): DependencyRow[] {
  const [now, before] = [dependenciesTraits(tree).packages, approved?.packages];
  const goneKeys = Object.keys(before ?? {}).filter((key) => !(key in now));
  const gone = groupBy(goneKeys, (key) => split(key)[0]);
  const replaced = new Set<string>();
  function changeOf(key: string): string | null {
    if (!before) return null;
    if (key in before) return before[key] === now[key] ? null : 'Altered';
    const [id] = split(key);
    replaced.add(id);
    const earlier = gone.get(id)?.map((other) => split(other)[1]);
    return earlier ? `Was ${earlier.join(', ')}` : 'Added';
  }

  const affected = new Map(advisories?.affected.map((one) => [packageKey(one), one.advisories]));
  const chainTo = chainsOf(tree.packages);
  const rowOf = (entry: Dependency, position: number | null): DependencyRow => ({
    name: entry.name,
    version: entry.version,
    entry,
    own: position === null,
    via:
      position === null
        ? []
        : chainTo(position)
            .slice(0, -1)
            .map(({ name }) => name),
    advisories: affected.get(packageKey(entry)) ?? [],
    change: position === null ? null : changeOf(packageKey(entry)),
  });
  const present = [...(tree.root ? [rowOf(tree.root, null)] : []), ...tree.packages.map(rowOf)];
  const removed = [...gone]
    .flatMap(([id, keys]) => (replaced.has(id) ? [] : keys.map(split)))
    .map(([id, version]): DependencyRow => ({
      name: id.slice(id.indexOf(':') + 1),
      version,
      entry: null,
      own: false,
      via: [],
      advisories: [],
      change: 'Removed',
    }));
  const rank = (row: DependencyRow): number =>
    [row.advisories.length > 0, row.change !== null, row.own, row.entry?.direct === true, true].indexOf(true);
  return [...present, ...removed].sort((a, b) => rank(a) - rank(b));
}
