import type { AffectedPackage } from '@/lib/audit/model/advisories';
import { chainsOf, labelOf, type Dependencies, type Dependency } from '@/lib/audit/model/dependencies';
import { isObserved } from '@/lib/audit/model/unobserved';
import { counted } from '@/lib/audit/text/shorten';
import { messageOf } from '@/lib/platform/errors';
import { turnedOff, type Collector, type Inspected, type InspectOptions } from '../inspect-context';
import { lookUpOffline } from './osv/look-up-offline';
import { lookUpOnline } from './osv/look-up-online';
import { mergeEntries } from './osv/merge-entries';
import type { Query } from './osv/record';

const MAX_GAPS = 10;
const IMPORT_ADVICE = 'To work offline, run `gatehouse advisories import`.';

function osvEcosystem({ ecosystem }: Dependency, system: Dependencies['distribution']): string | null {
  if (ecosystem === 'npm' || ecosystem === 'pypi') return ecosystem === 'npm' ? 'npm' : 'PyPI';
  const [major, minor] = system?.version.split('.') ?? [];
  if (system?.id === 'wolfi' || system?.id === 'chainguard') return system.id === 'wolfi' ? 'Wolfi' : 'Chainguard';
  if (system?.id === 'debian' && major) return `Debian:${major}`;
  if (system?.id === 'alpine' && minor) return `Alpine:v${major}.${minor}`;
  if (system?.id !== 'ubuntu' || !minor) return null;
  return `Ubuntu:${major}.${minor}${Number(major) % 2 === 0 && minor === '04' ? ':LTS' : ''}`;
}

interface Asked {
  query: Query;
  subject: Omit<AffectedPackage, 'advisories' | 'via'>;
  position: number;
}

/** System packages that are built from one source are asked about once, under its name. */
function questionsOf({ root, packages, distribution }: Dependencies): {
  asked: Asked[];
  withheld: number;
  unknown: number;
} {
  const asked = new Map<string, Asked>();
  let [withheld, unknown] = [0, 0];
  [...packages, ...(root ? [root] : [])].forEach((entry, position) => {
    if (entry.origin) return void withheld++;
    const { name, version } = entry.builtFrom ?? entry;
    const ecosystem = osvEcosystem(entry, distribution);
    if (ecosystem === null || version === 'unknown') return void unknown++;
    const subject = { ecosystem: entry.ecosystem, name, version, own: entry === root };
    const key = `${ecosystem} ${name} ${version}`;
    if (!asked.has(key)) asked.set(key, { query: { ecosystem, name, version }, subject, position });
  });
  return { asked: [...asked.values()], withheld, unknown };
}

/** Asks OSV unless it is turned off, and the imported archives. Either is enough for a package. */
export async function advisoriesOf(tree: Dependencies, options: InspectOptions): Promise<Inspected<'advisories'>> {
  const { asked, withheld, unknown } = questionsOf(tree);
  const queries = asked.map(({ query }) => query);
  const off = turnedOff('osv', options);
  let whyNotOnline = 'OSV is turned off.';
  const [offline, online] = await Promise.all([
    lookUpOffline(queries, options.advisoryDir),
    off || queries.length === 0
      ? null
      : lookUpOnline(queries, options).catch((error: unknown) => {
          options.signal?.throwIfAborted();
          whyNotOnline = `OSV could not be asked. ${messageOf(error)}`;
          return null;
        }),
  ]);
  if (queries.length > 0 && !online && offline.sources.length === 0) {
    if (off && offline.gaps.length === 0) return off;
    return { skipped: [whyNotOnline, ...offline.gaps, IMPORT_ADVICE].join(' ') };
  }

  const lacking = online ? [] : queries.filter((_query, at) => !offline.entries[at]);
  const gaps = [...tree.gaps];
  for (const ecosystem of new Set(lacking.map((query) => query.ecosystem))) {
    gaps.push(`No ${ecosystem} advisories are imported. ${whyNotOnline}`);
  }
  if (unknown > 0)
    gaps.push(`${counted(unknown, 'package')} had no version, or are of a system that OSV is not asked about.`);
  gaps.push(...(online ?? offline).gaps);
  const chainTo = chainsOf(tree.packages);
  const affected = asked.flatMap(({ subject, position }, at): AffectedPackage[] => {
    const entries = [...(online?.entries[at] ?? []), ...(offline.entries[at] ?? [])];
    if (entries.length === 0) return [];
    const via = chainTo(position).slice(0, -1).map(labelOf);
    return [{ ...subject, via, advisories: mergeEntries(entries, subject.version) }];
  });
  return {
    sources: [...(online ? [{ kind: 'online' } as const] : []), ...offline.sources],
    ...{ checked: queries.length - lacking.length, withheld, affected, gaps: gaps.slice(0, MAX_GAPS) },
  };
}

export const collectAdvisories: Collector<'advisories'> = async (context) => {
  const tree = await context.part('dependencies');
  return isObserved<Dependencies>(tree) ? advisoriesOf(tree, context.options) : tree;
};
