import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { decode } from '@/lib/audit/import/document/decode';
import { MAX_PACKAGES } from '@/lib/audit/model/dependencies';
import { tryJson } from '@/lib/audit/snapshot/json';
import { counted } from '@/lib/audit/text/shorten';
import { MEGABYTE } from '../../limits';
import type { Confinement } from '../../local/confinement';
import { PACKAGE_NAME } from '../../npm/lockfile';
import { realPathOf, statOf } from '../../paths';
import { fieldsAt, runtimeNeeds } from './fields';
import type { Graph, PackageNode } from './graph';
import { readPythonMetadata } from './installed-databases';
import { installedEntry, nodeOf } from './npm-lock';

async function textOf(file: string, confinement: Confinement): Promise<string> {
  const real = realPathOf(file);
  const stats = real !== null && confinement.allows(real) && statOf(real);
  if (!real || !stats || !stats.isFile() || stats.size > 4 * MEGABYTE) return '';
  return readFile(real)
    .then(decode)
    .catch(() => '');
}

function locate(from: string, name: string): string | null {
  for (let folder = from; ; folder = path.dirname(folder)) {
    const found = realPathOf(path.join(folder, 'node_modules', name));
    if (found !== null || folder === path.dirname(folder)) return found;
  }
}

/** Follows a manifest's needs through node_modules as Node would, so links and hoisting of any kind are read. */
export async function installedModules(root: string, manifest: unknown, confinement: Confinement): Promise<Graph> {
  const folders = new Set<string>();
  let missing = 0;
  const needsOf = (folder: string, own: unknown): string[] =>
    Object.keys(runtimeNeeds(own)).flatMap((name) => {
      const found = PACKAGE_NAME.test(name) ? locate(folder, name) : null;
      if (found !== null) folders.add(found);
      else if (name in fieldsAt(own, 'dependencies') && !(name in fieldsAt(own, 'optionalDependencies'))) missing++;
      return found ?? [];
    });
  const direct = needsOf(root, manifest);
  const nodes = new Map<string, PackageNode>();
  for (const folder of folders) {
    if (nodes.size > MAX_PACKAGES) break;
    const own = tryJson(await textOf(path.join(folder, 'package.json'), confinement));
    if (own) nodes.set(folder, { ...nodeOf(folder, installedEntry(own)), needs: needsOf(folder, own) });
    else missing++;
  }
  const gaps = missing > 0 ? [`node_modules lacks ${counted(missing, 'needed package')}.`] : [];
  return { readFrom: 'node_modules', nodes, direct, gaps };
}

/** Null when the folder is no virtual environment with something in it. */
export async function installedInEnvironment(environment: string, confinement: Confinement): Promise<Graph | null> {
  const inside = async (folder: string): Promise<string[]> =>
    (await readdir(folder).catch(() => [])).sort().map((name) => path.join(folder, name));
  const texts: string[] = [];
  for (const python of await inside(path.join(environment, 'lib'))) {
    const described = (await inside(path.join(python, 'site-packages'))).filter((name) => name.endsWith('.dist-info'));
    for (const folder of described.slice(0, MAX_PACKAGES))
      texts.push(await textOf(path.join(folder, 'METADATA'), confinement));
  }
  const graph = readPythonMetadata(texts, 'its virtual environment');
  return graph.nodes.size > 0 ? graph : null;
}
