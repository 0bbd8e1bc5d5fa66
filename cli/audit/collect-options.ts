import { homedir } from 'node:os';
import path from 'node:path';
import { advisoryDirIn } from '@/lib/audit/collect/dependencies/advisory-dir';
import type { InspectOptions } from '@/lib/audit/collect/inspect-context';
import { configuredSources } from '@/lib/platform/config';
import { tell } from '../io/output';
import { resolveDataDir } from '../launcher/data-dir';

/** A person chose the target, so it may be on this machine or its network. No range opens a link-local address. */
export const EVERY_RANGE = ['0.0.0.0/0', '::/0'];

export function cacheDir(): string {
  const { XDG_CACHE_HOME = '' } = process.env;
  const base = path.isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : path.join(homedir(), '.cache');
  return path.join(base, 'gatehouse', 'audit');
}

export function collectOptions(name: string, timeoutMs: number, signal?: AbortSignal): InspectOptions {
  return {
    cacheDir: cacheDir(),
    timeoutMs,
    allowedRanges: EVERY_RANGE,
    allowedRoots: 'any',
    hiddenPaths: [resolveDataDir()],
    surface: 'cli',
    sources: configuredSources(),
    advisoryDir: advisoryDirIn(resolveDataDir()),
    onProgress: (step) => tell(`${name}: ${step}`),
    signal,
  };
}
