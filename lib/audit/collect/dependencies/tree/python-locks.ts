import { parse as parseToml } from 'smol-toml';
import { listAt, textAt, valueAt } from '@/lib/audit/import/values';
import type { Dependency } from '@/lib/audit/model/dependencies';
import { groupBy } from '@/lib/audit/snapshot/json';
import { counted } from '@/lib/audit/text/shorten';
import { isWheel, type PythonLockfile } from '../../pypi/lockfile';
import { normalName, requiredName } from '../../pypi/requirement';
import { fieldsAt } from './fields';
import { reachable, unneeded, type Graph, type PackageNode } from './graph';

const PINNED = /^[a-z0-9][\w.-]* ?(?:\[[^\]]*\])? ?\(?===? ?([\w.!+-]+)\)? ?(?:;|$)/i;

/** A requirement behind an extra counts only where nothing else explains why a package is there. */
export function pythonGraph(
  distributions: (Omit<PackageNode, 'ecosystem' | 'needs'> & { requires: string[] })[],
  readFrom: string,
  requirements?: string[],
): Graph {
  const isExtra = (requirement: string): boolean => /\bextra ?==/.test(requirement);
  const explained = new Set(
    distributions.flatMap(({ requires }) => requires.filter((one) => !isExtra(one)).map(requiredName)),
  );
  const nodes = new Map<string, PackageNode>(
    distributions.map(({ requires, ...entry }) => {
      const needs = requires.filter((one) => !isExtra(one) || !explained.has(requiredName(one))).map(requiredName);
      return [normalName(entry.name), { ...entry, ecosystem: 'pypi', name: normalName(entry.name), needs }];
    }),
  );
  return { readFrom, nodes, direct: requirements?.map(requiredName) ?? unneeded(nodes) };
}

export function graphOfResolution({ distributions, requirements }: PythonLockfile, readFrom: string): Graph {
  const entries = distributions.map(({ name, version, filename, sha256, requires }) => ({
    ...{ name, version, requires, file: filename, integrity: `sha256:${sha256}` },
    installScript: !isWheel({ filename }) || undefined,
  }));
  return pythonGraph(entries, readFrom, requirements);
}

/** The index that serves most packages is the public one or its mirror. */
function commonest(indexes: (string | null)[]): string | null {
  return [...groupBy(indexes, (index) => index)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? null;
}

/** A lock may hold a name at several versions, one for each platform. */
function keysByName(packages: unknown[]): (name: string) => string[] {
  const positions = groupBy(packages.keys(), (position) => identityOf(packages[position]).name);
  return (name) => positions.get(normalName(name))?.map(String) ?? [];
}

function identityOf(entry: unknown): Pick<PackageNode, 'ecosystem' | 'name' | 'version'> {
  return { ecosystem: 'pypi', name: normalName(textAt(entry, 'name') ?? ''), version: textAt(entry, 'version') ?? '' };
}

export function readUvLock(text: string, readFrom: string): Graph {
  const packages = listAt(parseToml(text), 'package');
  if (packages.length === 0) throw new Error('Not a uv lockfile.');
  const keysOf = keysByName(packages);
  const usual = commonest(packages.flatMap((entry) => textAt(valueAt(entry, 'source'), 'registry') ?? []));
  const nodes = new Map<string, PackageNode>();
  const direct: string[] = [];
  packages.forEach((entry, position) => {
    const source = fieldsAt(entry, 'source');
    const wanted = [listAt(entry, 'dependencies'), ...Object.values(fieldsAt(entry, 'optional-dependencies'))].flat();
    const needs = wanted.flatMap((needed) => keysOf(textAt(needed, 'name') ?? ''));
    const folder = textAt(source, 'editable', 'virtual');
    if (folder === '.') return void direct.push(...needs);
    if (folder !== null) direct.push(String(position));
    const elsewhere = source.git ? 'git' : source.url ? 'url' : source.registry ? 'private-registry' : 'local';
    const archive = valueAt(entry, 'sdist') ?? listAt(entry, 'wheels')[0];
    nodes.set(String(position), {
      ...identityOf(entry),
      integrity: textAt(archive, 'hash') ?? undefined,
      file: textAt(archive, 'url')?.split('/').at(-1),
      origin: source.registry === usual ? undefined : elsewhere,
      needs,
    });
  });
  return direct.length > 0 ? reachable({ readFrom, nodes, direct }) : { readFrom, nodes, direct: unneeded(nodes) };
}

const POETRY_ORIGINS = new Map<unknown, Dependency['origin']>([
  ['git', 'git'],
  ['url', 'url'],
  ['file', 'local'],
  ['directory', 'local'],
]);

/** `declared` is what pyproject.toml asks for at run time. */
export function readPoetryLock(text: string, readFrom: string, declared: string[]): Graph {
  const lock = parseToml(text);
  if (!lock.package && !lock.metadata) throw new Error('Not a Poetry lockfile.');
  const packages = listAt(lock, 'package');
  const keysOf = keysByName(packages);
  const indexOf = (entry: unknown): string | null => textAt(valueAt(entry, 'source'), 'url');
  const usual = commonest(packages.map(indexOf));
  const nodes = new Map<string, PackageNode>(
    packages.map((entry, position) => {
      const archive = listAt(entry, 'files').at(-1);
      const isPrivate = indexOf(entry) !== null && indexOf(entry) !== usual;
      const node: PackageNode = {
        ...identityOf(entry),
        integrity: textAt(archive, 'hash') ?? undefined,
        file: textAt(archive, 'file') ?? undefined,
        origin: POETRY_ORIGINS.get(valueAt(entry, 'source', 'type')) ?? (isPrivate ? 'private-registry' : undefined),
        needs: Object.keys(fieldsAt(entry, 'dependencies')).flatMap(keysOf),
      };
      return [String(position), node];
    }),
  );
  const direct = declared.map(requiredName).flatMap(keysOf);
  return direct.length > 0 ? reachable({ readFrom, nodes, direct }) : { readFrom, nodes, direct: unneeded(nodes) };
}

/** Only exact pins say what is installed. */
export function graphOfRequirements(requirements: string[], readFrom: string): Graph {
  const pinned = requirements.flatMap((requirement) => {
    const version = PINNED.exec(requirement.replace(/\s+/g, ' '))?.[1];
    return version ? [{ name: requiredName(requirement), version, requires: [] }] : [];
  });
  const loose = requirements.length - pinned.length;
  const gaps = loose > 0 ? [`${readFrom} has ${counted(loose, 'requirement')} with no exact version.`] : [];
  return { ...pythonGraph(pinned, readFrom), gaps };
}
