import path from 'node:path';
import { FILE_ORIGINS, type Comparison, type MatchedFile } from '@/lib/audit/model/source-match';
import type { Contents } from '../../contents/contents';
import { MEGABYTE } from '../../limits';
import { jsonObject, plainText } from './file-kinds';
import { judgeFile } from './judge-file';
import { judgeScript, type BuiltScript } from './judge-script';
import { folderOf, locatePackage, manifestsOf, namesIn, type PackageClaim } from './locate-package';
import { readScript } from './read-script';
import { sourceTree, type SourceTree } from './source-tree';
import { vocabularyOf } from './vocabulary';
import { libraryOf } from './words';

const LISTED_FILES = 1000;
const MAX_FILE_BYTES = 24 * MEGABYTE;

function stringsIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || depth > 8) return [];
  return Object.entries(value).flatMap(([key, inner]) => (key === 'types' ? [] : stringsIn(inner, depth + 1)));
}

async function manifestAt(contents: Contents, file: string | undefined): Promise<Record<string, unknown>> {
  const present = contents.files.some((candidate) => candidate.path === file);
  return (file && present && jsonObject(plainText(await contents.read(file)))) || {};
}

async function judgeScripts(scripts: BuiltScript[], tree: SourceTree, copied: Set<string>): Promise<MatchedFile[]> {
  if (scripts.length === 0) return [];
  const known = await vocabularyOf(tree);
  // Source that is shipped beside the build says nothing of what the build imports, unless it can run as it is.
  const runnable = [...copied].filter((file) => /\.[cm]?js$/.test(file) && !/(^|\/)src\//.test(file));
  const running = [...scripts.map(({ marks }) => marks), ...runnable.flatMap((file) => known.scripts.get(file) ?? [])];
  const imported = new Set(running.flatMap(({ imports }) => imports.map(({ value }) => libraryOf(value))));
  const inlined = [...known.libraries]
    .filter((name) => !imported.has(name))
    .concat([...known.generated])
    .sort();
  return scripts.map((script) => ({ path: script.path, ...judgeScript(script, { tree, known, inlined }) }));
}

/** Accounts for each published file from the source, without building or running either. */
export async function compareContents(
  published: Contents,
  source: Contents,
  claim: PackageClaim,
  signal?: AbortSignal,
): Promise<Comparison> {
  // An image keeps its application in some folder, under the name that its manifest gives.
  const [inImage] = claim.name === null ? manifestsOf(published) : [];
  const root = inImage && folderOf(inImage) ? `${folderOf(inImage)}/` : '';
  const name = inImage ? ((await namesIn(published, inImage))[0] ?? null) : claim.name;
  const located = await locatePackage(source, { ...claim, name });
  const tree = sourceTree(source, located.directory);
  const { bin, main } = await manifestAt(published, `${root}package.json`);
  const entries = new Set(stringsIn([bin, main]).map((file) => path.posix.normalize(file)));
  const { bundleDependencies, bundledDependencies } = await manifestAt(source, tree.at('package.json'));
  const bundles = Boolean(bundleDependencies ?? bundledDependencies) || claim.name === null;

  const files = published.omitted.map(({ path, reason }): MatchedFile => ({ path, origin: 'unverified', reason }));
  const scripts: BuiltScript[] = [];
  const copied = new Set<string>();
  for (const { path: whole, size } of published.files) {
    signal?.throwIfAborted();
    const file = whole.startsWith(root) ? whole.slice(root.length) : whole;
    if (size > MAX_FILE_BYTES || (bundles && /(^|\/)(node_modules|site-packages)\//.test(file))) {
      const reason = size > MAX_FILE_BYTES ? 'It is too large to compare.' : 'A dependency that is packed with it.';
      files.push({ path: whole, origin: 'unverified', reason });
      continue;
    }
    const bytes = await published.read(whole);
    const verdict = await judgeFile({ path: file, bytes, isEntry: entries.has(file) && !file.endsWith('.json') }, tree);
    if (verdict === 'script') {
      const text = bytes.toString();
      scripts.push({ path: whole, text, marks: await readScript(text) });
    } else {
      files.push({ path: whole, ...verdict });
      if (verdict.origin === 'identical') copied.add(tree.at(file) ?? file);
    }
  }

  const all = [...files, ...(await judgeScripts(scripts, tree, copied))];
  const rank = ({ origin, isCode }: MatchedFile): number => FILE_ORIGINS.indexOf(origin) - (isCode ? 1 : 0);
  const counts = { unexplained: 0, unverified: 0, built: 0, generated: 0, identical: 0 };
  for (const { origin } of all) counts[origin]++;
  all.sort((a, b) => rank(a) - rank(b) || (a.path < b.path ? -1 : 1));
  return { ...located, counts, files: all.slice(0, LISTED_FILES) };
}
