import path from 'node:path';
import { isFields, textAt, valueAt } from '@/lib/audit/import/values';
import { INSTALL_EVENTS } from '../../npm/lockfile';
import { fieldsAt, integrityAt, originOf, runtimeNeeds } from './fields';
import { unneeded, type Graph, type PackageNode } from './graph';
import { markScopedHosts } from './private-registries';

const MODULES = 'node_modules/';

/** Entries by folder, as in a package-lock.json. The key '' is the project. */
export type Layout = Map<string, unknown>;

/** Finds a package as Node does: in the nearest node_modules above the folder that asks. */
function locate(layout: Layout, from: string, name: string): string[] {
  for (let folder = from; ; folder = folder.slice(0, Math.max(0, folder.lastIndexOf('/')))) {
    const location = `${folder && `${folder}/`}${MODULES}${name}`;
    const entry = layout.get(location);
    if (entry) return [valueAt(entry, 'link') ? (textAt(entry, 'resolved') ?? '') : location];
    if (folder === '') return [];
  }
}

export function nodeOf(location: string, entry: unknown): Omit<PackageNode, 'needs'> {
  const installed = location.lastIndexOf(MODULES);
  const folderName = installed < 0 ? path.posix.basename(location) : location.slice(installed + MODULES.length);
  return {
    ecosystem: 'npm',
    name: textAt(entry, 'name') ?? folderName,
    version: textAt(entry, 'version') ?? '',
    integrity: integrityAt(entry),
    optional: valueAt(entry, 'optional') === true || undefined,
    installScript: valueAt(entry, 'hasInstallScript') === true || undefined,
    origin: installed < 0 ? 'local' : originOf(textAt(entry, 'resolved') ?? ''),
    licence: textAt(entry, 'license') ?? undefined,
  };
}

export function graphOfLayout(layout: Layout, readFrom: string): Graph {
  const needsOf = (location: string): string[] =>
    Object.keys(runtimeNeeds(layout.get(location))).flatMap((name) => locate(layout, location, name));
  const nodes = new Map<string, PackageNode>();
  const addresses = new Map<string, string>();
  for (const [location, entry] of layout) {
    if (location === '' || valueAt(entry, 'link') || valueAt(entry, 'dev') === true) continue;
    addresses.set(location, textAt(entry, 'resolved') ?? '');
    nodes.set(location, { ...nodeOf(location, entry), needs: needsOf(location) });
  }
  const workspaces = [...nodes.keys()].filter((location) => !location.includes(MODULES));
  const graph = { readFrom, nodes, direct: layout.get('') ? [...needsOf(''), ...workspaces] : unneeded(nodes) };
  markScopedHosts(graph, addresses);
  return graph;
}

/** The first format nests its entries, and writes aliases and addresses as versions. */
function layoutOfFirstFormat(lock: unknown, manifest: unknown): Layout {
  const layout: Layout = new Map([['', manifest]]);
  const pending: [string, unknown][] = [['', lock]];
  for (const [prefix, parent] of pending) {
    for (const [name, entry] of Object.entries(fieldsAt(parent, 'dependencies'))) {
      const written = textAt(entry, 'version') ?? '';
      const [, real = name, version = written] = /^npm:(.+)@([^@]+)$/.exec(written) ?? [];
      const resolved = textAt(entry, 'resolved') ?? written;
      const dependencies = fieldsAt(entry, 'requires');
      layout.set(`${prefix}${MODULES}${name}`, { ...fieldsAt(entry), name: real, version, resolved, dependencies });
      pending.push([`${prefix}${MODULES}${name}/`, entry]);
    }
  }
  return layout;
}

export function readNpmLock(text: string, readFrom: string, manifest?: unknown): Graph {
  const lock: unknown = JSON.parse(text);
  const packages = valueAt(lock, 'packages');
  if (isFields(packages)) return graphOfLayout(new Map(Object.entries(packages)), readFrom);
  if (valueAt(lock, 'lockfileVersion') !== 1) throw new Error('Not an npm lockfile.');
  return graphOfLayout(layoutOfFirstFormat(lock, manifest), readFrom);
}

/** An installed package's own package.json, as a lockfile would have it. */
export function installedEntry(manifest: unknown): unknown {
  const scripts = fieldsAt(manifest, 'scripts');
  return {
    name: textAt(manifest, 'name'),
    version: textAt(manifest, 'version'),
    license: textAt(manifest, 'license'),
    dependencies: runtimeNeeds(manifest),
    hasInstallScript: INSTALL_EVENTS.some((script) => script in scripts),
  };
}
