// Loads one of the project's TypeScript entry points. Compiling each module on import costs seconds at every start, so
// an entry point is bundled once, and again when one of its sources changes.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const CACHE = join(ROOT, 'node_modules/.cache/gatehouse/bundles');
const DATABASE_CLIENT = pathToFileURL(join(ROOT, 'lib/platform/generated/prisma/client.ts'));
/** A running process may still import a chunk of an earlier bundle. */
const KEPT_BUNDLES = 20;

/** @param {string[]} sources */
function versionOf(sources) {
  const stats = sources.map((source) => statSync(join(ROOT, source), { throwIfNoEntry: false }));
  const marks = stats.map((stat) => [stat?.size, stat?.mtimeMs]);
  return createHash('sha256')
    .update(JSON.stringify([ROOT, sources, marks]))
    .digest('hex')
    .slice(0, 24);
}

/** @type {import('esbuild').Plugin} */
const asInCheckout = {
  name: 'as-in-checkout',
  setup(build) {
    // The client is generated after a command has started, so it is loaded apart.
    build.onResolve({ filter: /generated\/prisma\/client$/ }, () => ({ path: 'client', namespace: 'database' }));
    build.onLoad({ filter: /^client$/, namespace: 'database' }, () => ({
      contents: `const { load } = await import(${JSON.stringify(import.meta.url)});
export const { Prisma, PrismaClient } = await load(${JSON.stringify(DATABASE_CLIENT)});`,
    }));
    build.onResolve({ filter: /^file:/ }, () => ({ external: true }));
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', () => JSON.stringify(pathToFileURL(path))),
      loader: 'ts',
    }));
  },
};

/** @param {string} entry @param {string} folder */
async function bundle(entry, folder) {
  const { build } = await import('esbuild');
  const draft = join(CACHE, randomUUID());
  const { metafile } = await build({
    ...{ absWorkingDir: ROOT, entryPoints: { main: entry }, outdir: draft, outExtension: { '.js': '.mjs' } },
    ...{ bundle: true, splitting: true, format: 'esm', platform: 'node', target: 'node20.19', packages: 'external' },
    ...{ plugins: [asInCheckout], metafile: true, logLevel: 'silent' },
  });
  const sources = ['bin/load.mjs', ...Object.keys(metafile.inputs)];
  const output = join(folder, versionOf(sources));
  mkdirSync(folder, { recursive: true });
  try {
    renameSync(draft, output);
  } catch {
    // Another process has just made the same bundle.
    rmSync(draft, { recursive: true });
  }
  writeFileSync(draft, JSON.stringify(sources));
  renameSync(draft, `${folder}.json`);
  const newestFirst = readdirSync(folder)
    .map((name) => ({ name, made: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.made - a.made);
  for (const { name } of newestFirst.slice(KEPT_BUNDLES)) rmSync(join(folder, name), { recursive: true, force: true });
  return output;
}

/** @param {string} entry */
async function bundled(entry) {
  const folder = join(CACHE, relative(ROOT, entry).replace(/\W/g, '-'));
  const known = existsSync(`${folder}.json`) && JSON.parse(readFileSync(`${folder}.json`, 'utf8'));
  const current = known && join(folder, versionOf(known));
  return pathToFileURL(join(current && existsSync(current) ? current : await bundle(entry, folder), 'main.mjs'));
}

/** @param {URL | string} entry */
export async function load(entry) {
  if (!String(entry).endsWith('.ts')) return import(String(entry));
  // In a read-only checkout, or with a fault in the source, modules are compiled as they are imported.
  const url = await bundled(fileURLToPath(entry)).catch(() => import('./typescript.mjs').then(() => entry));
  return import(String(url));
}
