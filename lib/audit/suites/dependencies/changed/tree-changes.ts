import {
  algorithmOf,
  chainsOf,
  labelOf,
  packageKey,
  shortHash,
  type Dependency,
  type DependenciesTraits,
} from '@/lib/audit/model/dependencies';
import type { Severity } from '@/lib/audit/model/severity';
import { groupBy } from '@/lib/audit/snapshot/json';

/** Worst first. */
export const CHANGE_KINDS = {
  'same version, other bytes': 'high',
  'gained an install script': 'high',
  'new, with an install script': 'medium',
  'now built from source': 'medium',
  'from another origin': 'medium',
  added: 'low',
  'other version': 'low',
  'other file': 'low',
  removed: 'low',
} as const satisfies Record<string, Severity>;
export type ChangeKind = keyof typeof CHANGE_KINDS;

interface Approved {
  key: string;
  /** With its ecosystem. */
  name: string;
  version: string;
  words: string[];
}

const ORIGINS = ['private-registry', 'git', 'url', 'local'];
const fileOf = ({ words }: Approved): string | undefined => words.find((word) => word.startsWith('file='))?.slice(5);
const originOf = ({ words }: Approved): string | undefined => words.find((word) => ORIGINS.includes(word));

function kindOf(entry: Dependency, earlier: Approved[]): ChangeKind | null {
  const { version, integrity, file, installScript, origin, ecosystem } = entry;
  const same = earlier.find((approved) => approved.version === version);
  const isNewOrigin =
    earlier.length > 0 ? !earlier.some((one) => originOf(one) === origin) : origin && origin !== 'local';
  if (same && integrity) {
    // Another platform's wheel, or a hash of another kind, says nothing about tampering.
    const hash = same.words.find((word) => /^\w+[-:]/.test(word) && algorithmOf(word) === algorithmOf(integrity));
    if (hash && fileOf(same) === file && hash !== shortHash(integrity)) return 'same version, other bytes';
  }
  // Not every lockfile marks install scripts, so at the same version a new mark is only a better lockfile.
  const gainsScript = installScript && !earlier.some(({ words }) => words.includes('install-script'));
  if (gainsScript && earlier.length === 0) return 'new, with an install script';
  if (gainsScript && ecosystem === 'pypi') return 'now built from source';
  if (gainsScript && !same) return 'gained an install script';
  if (isNewOrigin) return 'from another origin';
  if (!same) return earlier.length > 0 ? 'other version' : 'added';
  return file && fileOf(same) && fileOf(same) !== file ? 'other file' : null;
}

/** The packages that differ, described, by kind of change. */
export function treeChanges(packages: Dependency[], traits: DependenciesTraits): Map<ChangeKind, string[]> {
  const known = Object.entries(traits.packages).map(([key, words]): Approved => {
    const at = key.lastIndexOf('@');
    return { key, name: key.slice(0, at), version: key.slice(at + 1), words: words.split(' ') };
  });
  const approved = groupBy(known, ({ name }) => name);
  const changes = new Map(Object.keys(CHANGE_KINDS).map((kind) => [kind as ChangeKind, [] as string[]]));
  const chainTo = chainsOf(packages);
  const replaced = new Set<string>();
  packages.forEach((entry, position) => {
    const name = `${entry.ecosystem}:${entry.name}`;
    const earlier = approved.get(name) ?? [];
    const kind = kindOf(entry, earlier);
    if (kind === null) return;
    const was = packageKey(entry) in traits.packages ? [] : earlier.map(({ version }) => version).sort();
    if (was.length > 0) replaced.add(name);
    const via = kind === 'other version' ? [] : chainTo(position).slice(0, -1);
    const notes = [
      was.length > 0 && `was ${was.join(' and ')}`,
      kind === 'same version, other bytes' && `now ${shortHash(entry.integrity ?? '')}`,
      kind === 'from another origin' && `now ${entry.origin ?? 'the default registry'}`,
      via.length > 0 && `through ${via.map(({ name: parent }) => parent).join(' → ')}`,
    ].filter(Boolean);
    changes.get(kind)?.push(notes.length > 0 ? `${labelOf(entry)} (${notes.join('; ')})` : labelOf(entry));
  });
  const present = new Set(packages.map(packageKey));
  const removed = known.filter(({ key, name }) => !present.has(key) && !replaced.has(name)).map(({ key }) => key);
  changes.set(
    'removed',
    removed.sort().map((key) => key.slice(key.indexOf(':') + 1)),
  );
  return new Map([...changes].filter(([, described]) => described.length > 0));
}
