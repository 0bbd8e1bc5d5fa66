import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { CHECKOUT } from '@/cli/launcher/checkout';
import { requireDependency } from './dependencies';

const BUILD = join(CHECKOUT, '.next');
const NOT_SERVED = /^(cache|dev|build|diagnostics|types|node_modules|trace[\w-]*)$|\.(map|nft\.json)$/;

/** Next names each package that it leaves outside its bundle by a link, such as `pg-HASH`, and npm packs no links. */
function linkedPackages(): Map<string, string> {
  const folder = join(BUILD, 'node_modules');
  const links = readdirSync(folder).flatMap((name) =>
    name.startsWith('@') ? readdirSync(join(folder, name)).map((inner) => `${name}/${inner}`) : name,
  );
  return new Map(links.map((link) => [link, link.replace(/-[0-9a-f]{16}$/, '')]));
}

/** Copies the portal's build, made to use the packages that are installed beside it. */
export async function copyPortal(dist: string): Promise<void> {
  const copy = join(dist, '.next');
  cpSync(BUILD, copy, { recursive: true, filter: (path) => !NOT_SERVED.test(relative(BUILD, path)) });

  const packages = linkedPackages();
  for (const name of packages.values()) requireDependency(name, 'The portal');
  for (const file of readdirSync(join(copy, 'server'), { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.js')) continue;
    const path = join(copy, 'server', file);
    const script = [...packages].reduce(
      (text, [link, name]) => text.replaceAll(link, name),
      readFileSync(path, 'utf8'),
    );
    writeFileSync(path, script);
  }

  // Next would need a compiler to read its settings as TypeScript.
  await build({
    entryPoints: [join(CHECKOUT, 'next.config.ts')],
    outfile: join(dist, 'next.config.mjs'),
    ...{ bundle: true, format: 'esm', platform: 'node', packages: 'external' },
    define: { 'process.env.GATEHOUSE_BUILD_DIR': '""' },
  });
}
