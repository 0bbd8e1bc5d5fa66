import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Graph } from './graph';

const SETTING = /^[ \t]*((?:@[\w.~-]+:)?registry)[ \t]*=[ \t]*["']?([^\s"']+)/gm;

/** The scopes that this user's npm fetches from a registry of their own. */
export async function privateScopes(): Promise<Set<string>> {
  const variables = new Map(
    Object.entries(process.env)
      .filter(([name, value]) => /^npm_config_/i.test(name) && value)
      .map(([name, value = '']) => [name.slice('npm_config_'.length).toLowerCase(), value]),
  );
  const prefix = variables.get('prefix') ?? path.join(process.execPath, '../..');
  const files = [
    ...(variables.has('globalconfig') ? [] : ['/etc/npmrc']),
    variables.get('globalconfig') ?? path.join(prefix, 'etc/npmrc'),
    variables.get('userconfig') ?? path.join(homedir(), '.npmrc'),
  ];
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  const written = [...texts.join('\n').matchAll(SETTING)].map(([, name = '', url = '']) => [name, url] as const);
  const settings = new Map([...written, ...variables].map(([name, url]) => [name, url.replace(/\/$/, '')]));
  return new Set(
    [...settings]
      .filter(([name, url]) => /^@.+:registry$/.test(name) && url !== settings.get('registry'))
      .map(([name]) => name.slice(0, -':registry'.length)),
  );
}

export function markPrivateScopes({ nodes }: Graph, scopes: ReadonlySet<string>): void {
  for (const node of nodes.values()) {
    if (node.ecosystem === 'npm' && scopes.has(node.name.split('/')[0] ?? '')) node.origin ??= 'private-registry';
  }
}

/** In an npm lockfile, a host that serves unscoped packages is the public registry or a mirror. Any other is private. */
export function markScopedHosts({ nodes }: Graph, addresses: ReadonlyMap<string, string>): void {
  const fetched = [...nodes].flatMap(([key, node]) => {
    const address = addresses.get(key) ?? '';
    return !node.origin && URL.canParse(address) ? [{ node, host: new URL(address).host }] : [];
  });
  const general = new Set(fetched.filter(({ node }) => !node.name.startsWith('@')).map(({ host }) => host));
  for (const { node, host } of fetched) if (general.size > 0 && !general.has(host)) node.origin = 'private-registry';
}
