import path from 'node:path';
import type { Comparison } from '@/lib/audit/model/source-match';
import type { Contents } from '../../contents/contents';
import { normalName } from '../../pypi/requirement';
import { jsonObject, plainText } from './file-kinds';

export interface PackageClaim {
  /** Null for an image, whose name is not its manifest's. */
  name: string | null;
  directory: string | null;
}

const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.(py|cfg))$/;
const MAX_MANIFESTS = 2000;

/** Shallowest first. */
export function manifestsOf({ files }: Contents): string[] {
  return files
    .map((file) => file.path)
    .filter((file) => MANIFEST.test(file) && !/(^|\/)(node_modules|site-packages)\//.test(file))
    .sort((a, b) => a.split('/').length - b.split('/').length)
    .slice(0, MAX_MANIFESTS);
}

export function folderOf(file: string): string {
  return path.posix.dirname(file).replace(/^\.$/, '');
}

export async function namesIn(contents: Contents, manifest: string): Promise<string[]> {
  const text = plainText(await contents.read(manifest)) ?? '';
  if (manifest.endsWith('.json')) {
    const { name, publishConfig } = jsonObject(text) ?? {};
    return [name, (publishConfig as { name?: unknown } | null)?.name].filter((value) => typeof value === 'string');
  }
  const written = manifest.endsWith('.py') ? /\bname *= *["']([\w.-]+)["']/gi : /^name *= *["']?([\w.-]+)/gm;
  return [...text.matchAll(written)].map(([, name = '']) => name);
}

/** Finds the package's folder by its manifest, since many packages of a monorepo do not say where they lie. */
export async function locatePackage(
  source: Contents,
  { name, directory }: PackageClaim,
): Promise<Pick<Comparison, 'directory' | 'namesPackage'>> {
  const claimed = path.posix.join('/', directory ?? '', '/').slice(1, -1);
  const manifests = manifestsOf(source);
  const there = manifests.filter((file) => folderOf(file) === claimed);
  let allNamed = manifests.length > 0 && manifests.length < MAX_MANIFESTS;
  for (const manifest of name === null ? [] : new Set([...there, ...manifests])) {
    const names = await namesIn(source, manifest);
    if (names.some((found) => normalName(found) === normalName(name ?? ''))) {
      return { directory: folderOf(manifest), namesPackage: true };
    }
    if (names.length === 0 && manifest.endsWith('setup.py')) allNamed = false;
  }
  return { directory: there.length > 0 ? claimed : '', namesPackage: name !== null && allNamed ? false : null };
}
