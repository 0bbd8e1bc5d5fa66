import { parseAllDocuments } from 'yaml';
import { textAt, valueAt } from '@/lib/audit/import/values';
import { fieldsAt, integrityAt, originOf } from './fields';
import { reachable, type Graph, type PackageNode } from './graph';
import { markScopedHosts } from './private-registries';

/** Keys are `/name/1.0.0_peers` up to format 5, `/name@1.0.0(peers)` in 6, and `name@1.0.0(peers)` in 9. */
const KEY = /^\/?((?:@[^/@]+\/)?[^/@]+)[@/]([^(_]+)/;

export function readPnpmLock(text: string, readFrom: string): Graph {
  // Newer releases put a document about pnpm itself first.
  const document = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false }).at(-1);
  const lock: unknown = document?.errors.length === 0 ? document.toJS() : null;
  if (!textAt(lock, 'lockfileVersion')) throw new Error('Not a pnpm lockfile.');
  const packages = fieldsAt(lock, 'packages');
  const snapshots = valueAt(lock, 'snapshots') ? fieldsAt(lock, 'snapshots') : packages;
  let missing = 0;
  const needsOf = (entry: unknown): string[] =>
    Object.entries({ ...fieldsAt(entry, 'dependencies'), ...fieldsAt(entry, 'optionalDependencies') }).flatMap(
      ([name, wanted]) => {
        const version = typeof wanted === 'string' ? wanted : (textAt(wanted, 'version') ?? '');
        const keys = [`${name}@${version}`, `/${name}@${version}`, `/${name}/${version}`, version];
        const key = keys.find((candidate) => Object.hasOwn(snapshots, candidate));
        if (key === undefined && !version.startsWith('link:')) missing++;
        return key ?? [];
      },
    );

  const nodes = new Map<string, PackageNode>();
  const addresses = new Map<string, string>();
  for (const [key, snapshot] of Object.entries(snapshots)) {
    const entry = valueAt(packages, key) ?? valueAt(packages, key.split('(', 1)[0] ?? '');
    const resolution = fieldsAt(entry, 'resolution');
    const [, name = 'unknown', version = ''] = KEY.exec(key) ?? [];
    addresses.set(key, textAt(resolution, 'tarball') ?? '');
    nodes.set(key, {
      ecosystem: 'npm',
      name: textAt(entry, 'name') ?? name,
      version: textAt(entry, 'version') ?? version,
      integrity: integrityAt(resolution),
      optional: valueAt(snapshot, 'optional') === 'true' || undefined,
      installScript: valueAt(entry, 'requiresBuild') === 'true' || undefined,
      origin: resolution.repo ? 'git' : resolution.directory ? 'local' : originOf(addresses.get(key) ?? ''),
      needs: needsOf(snapshot),
    });
  }
  const direct = [lock, ...Object.values(fieldsAt(lock, 'importers'))].flatMap(needsOf);
  const graph = { readFrom, nodes, direct, gaps: missing > 0 ? [`${readFrom} names packages that it lacks.`] : [] };
  markScopedHosts(graph, addresses);
  return reachable(graph);
}
