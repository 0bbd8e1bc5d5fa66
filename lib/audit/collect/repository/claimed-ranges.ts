import { lookup } from 'node:dns/promises';
import { isIPv4 } from 'node:net';
import { addressRefusal, classifyAddress, hostOf } from '@/lib/platform/http/address';
import type { InspectContext } from '../inspect-context';
import { findNpm, runNpm } from '../npm/npm-cli';
import { parseReference } from '../oci/reference';
import { chosenIndex } from '../pypi/index-settings';

async function registryOf({ subject, options }: InspectContext): Promise<string | null> {
  const { source } = subject.settings;
  if (source.type === 'oci') return `https://${parseReference(source.image).registry}`;
  if (source.type === 'pypi') return chosenIndex();
  const npm = findNpm();
  if (source.type !== 'npm' || !npm) return null;
  const scope = source.name.startsWith('@') ? [`${source.name.split('/')[0]}:registry`] : [];
  for (const setting of [...scope, 'registry']) {
    const job = { cwd: options.cacheDir, step: 'Looking up its registry' };
    const value = (await runNpm(npm, ['config', 'get', setting], job, options).catch(() => '')).trim();
    if (URL.canParse(value)) return value;
  }
  return null;
}

/**
 * The internal ranges that an address from a package may lead to. The command allows all of them for what a person
 * typed, but a stranger's package gets none. One from an internal registry gets that registry's own addresses, and
 * the ranges that an admin has listed.
 */
export async function rangesForClaims(context: InspectContext): Promise<string[]> {
  const { allowedRanges } = context.options;
  const registry = await registryOf(context);
  if (registry === null || !URL.canParse(registry)) return [];
  const found = await lookup(hostOf(new URL(registry)), { all: true }).catch(() => []);
  const internal = found.map(({ address }) => address).filter((ip) => classifyAddress(ip) !== 'public');
  if (internal.length === 0) return [];
  return [
    ...internal.filter((ip) => !addressRefusal(ip, ip, allowedRanges)).map((ip) => `${ip}/${isIPv4(ip) ? 32 : 128}`),
    ...allowedRanges.filter((range) => !range.endsWith('/0')),
  ];
}
