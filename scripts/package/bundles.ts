import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { CHECKOUT } from '@/cli/launcher/checkout';
import { requireDependency } from './dependencies';

const PROCESSES = ['cli/main.ts', 'workers/main.ts', 'workers/gateway.ts'];
/** Imports have no extension, so a relative path that has one names a thread's entry point. */
const THREAD_ENTRY = /(?<=')\.\.?\/[\w./-]+\.ts(?=')/g;

/** Gives each module the address that it would have in dist/, and reports the threads that it starts. */
function asInPackage(onThread: (entry: string) => void): Plugin {
  return {
    name: 'as-in-package',
    setup(bundler) {
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const source = readFileSync(path, 'utf8');
        const named = (source.match(THREAD_ENTRY) ?? []).map((name) => join(dirname(path), name));
        if (!path.includes('/generated/')) named.filter(existsSync).forEach(onThread);
        const address = `new URL(${JSON.stringify(`../../${relative(CHECKOUT, path)}`)}, import.meta.url).href`;
        return { contents: source.replaceAll('import.meta.url', () => address), loader: 'ts' };
      });
    },
  };
}

export async function bundleEntryPoints(dist: string): Promise<void> {
  const entries = new Set(PROCESSES);
  for (const entry of entries) {
    const { metafile } = await build({
      absWorkingDir: CHECKOUT,
      entryPoints: { main: entry },
      outdir: join(dist, 'bundles', entry.replace(/\W/g, '-')),
      outExtension: { '.js': '.mjs' },
      ...{ bundle: true, splitting: true, format: 'esm', platform: 'node', target: 'node20.19', packages: 'external' },
      plugins: [asInPackage((thread) => entries.add(relative(CHECKOUT, thread)))],
      metafile: true,
    });
    for (const { imports } of Object.values(metafile.outputs)) {
      for (const { path, external } of imports) if (external) requireDependency(path, entry);
    }
  }
}
