import { parse as parseYaml } from 'yaml';
import { textAt, valueAt } from '@/lib/audit/import/values';
import { groupBy } from '@/lib/audit/snapshot/json';
import { fieldsAt, integrityAt, originOf, runtimeNeeds } from './fields';
import { reachable, unneeded, type Graph, type PackageNode } from './graph';
import { markScopedHosts } from './private-registries';

/** Yarn 1's format is YAML but for its unquoted lists of keys and its missing colons. */
function classicAsYaml(text: string): string {
  const quoted = (word: string): string => JSON.stringify(word.replaceAll('"', ''));
  return text
    .split('\n')
    .map((line) => {
      if (/^[^\s#]/.test(line) && line.endsWith(':')) return `? ${quoted(line.slice(0, -1))}\n:`;
      const [, indent, key = '', value = ''] = /^( +)(\S+) (.+)$/.exec(line) ?? [];
      return indent ? `${indent}${quoted(key)}: ${quoted(value)}` : line;
    })
    .join('\n');
}

function splitDescriptor(descriptor: string): [name: string, range: string] {
  const at = descriptor.indexOf('@', 1);
  if (at < 0) throw new Error('Not a Yarn lockfile.');
  return [descriptor.slice(0, at), descriptor.slice(at + 1)];
}

export function readYarnLock(text: string, readFrom: string, manifest?: unknown): Graph {
  const yaml = /^__metadata:/m.test(text) ? text : classicAsYaml(text);
  const lock: unknown = parseYaml(yaml, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' });
  if (typeof lock === 'string') throw new Error('Not a Yarn lockfile.');
  const entries = Object.entries(fieldsAt(lock)).filter(([key]) => key !== '__metadata');
  const keys = entries.map(([key]) => key);
  const byDescriptor = new Map(keys.flatMap((key) => key.split(/, */).map((descriptor) => [descriptor, key])));
  const byName = groupBy(keys, (key) => splitDescriptor(key)[0]);
  // An override rewrites the range, and then any version of that name may be the one.
  const needsOf = (entry: unknown): string[] =>
    Object.entries({ ...fieldsAt(entry, 'dependencies'), ...fieldsAt(entry, 'optionalDependencies') }).flatMap(
      ([name, range]) =>
        byDescriptor.get(`${name}@${range}`) ?? byDescriptor.get(`${name}@npm:${range}`) ?? byName.get(name) ?? [],
    );

  const nodes = new Map<string, PackageNode>();
  const addresses = new Map<string, string>();
  for (const [key, entry] of entries) {
    const [name, range] = splitDescriptor(textAt(entry, 'resolution') ?? key.split(',', 1)[0] ?? '');
    if (range === 'workspace:.') continue;
    const checksum = textAt(entry, 'checksum');
    addresses.set(key, textAt(entry, 'resolved') ?? range);
    nodes.set(key, {
      ecosystem: 'npm',
      name: /^npm:(@?[^@]+)@/.exec(range)?.[1] ?? name,
      version: textAt(entry, 'version') ?? '',
      // Later Yarns hash their own repacking, which changes with the cache's format.
      integrity: checksum
        ? `yarn${textAt(valueAt(lock, '__metadata'), 'cacheKey')}:${checksum.split('/').at(-1)}`
        : integrityAt(entry),
      origin: originOf(addresses.get(key) ?? ''),
      needs: needsOf(entry),
    });
  }
  // The members of a workspace have manifests of their own, so there the whole lockfile counts.
  const whole = !manifest || valueAt(manifest, 'workspaces') !== undefined;
  const direct = [...needsOf({ dependencies: runtimeNeeds(manifest) }), ...(whole ? unneeded(nodes) : [])];
  const graph = { readFrom, nodes, direct };
  markScopedHosts(graph, addresses);
  return whole ? graph : reachable(graph);
}
