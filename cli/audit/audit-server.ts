import { homedir } from 'node:os';
import path from 'node:path';
import { collect } from '@/lib/audit/collect/collect';
import { evaluate } from '@/lib/audit/evaluate/evaluate';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Suite } from '@/lib/audit/model/rule';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import { RULES } from '@/lib/audit/suites/registry';
import { resolveDataDir } from '../launcher/data-dir';
import { comparableWith } from './baseline';
import { tell } from './output';
import type { Target } from './targets';

interface AuditOptions {
  suites: Suite[];
  timeoutMs: number;
  signal: AbortSignal;
}

/** A person chose the target, so it may be on this machine or its network. No range opens a link-local address. */
const EVERY_RANGE = ['0.0.0.0/0', '::/0'];

function cacheDir(): string {
  const { XDG_CACHE_HOME = '' } = process.env;
  const base = path.isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : path.join(homedir(), '.cache');
  return path.join(base, 'gatehouse', 'audit');
}

function collectOptions(name: string, { timeoutMs, signal }: AuditOptions): CollectOptions {
  return {
    cacheDir: cacheDir(),
    timeoutMs,
    allowedRanges: EVERY_RANGE,
    allowedRoots: 'any',
    hiddenPaths: [resolveDataDir()],
    surface: 'cli',
    onProgress: (step) => tell(`${name}: ${step}`),
    signal,
  };
}

export async function auditServer(
  { subject, shown }: Target,
  approved: Snapshot | null,
  options: AuditOptions,
): Promise<AuditedServer> {
  const { name, settings, exposedSecrets } = subject;
  const { suites } = options;
  // Checking a config for secrets alone starts and contacts nothing.
  const needsSnapshot = RULES.some(({ suite, reads }) => suites.includes(suite) && reads.includes('snapshot'));
  const { snapshot, failure } = needsSnapshot
    ? await collect(subject, collectOptions(name, options))
    : { snapshot: null, failure: null };
  const baseline = approved && snapshot ? comparableWith(approved, snapshot) : approved;
  const results = await evaluate({ settings, exposedSecrets, snapshot, baseline }, { suites, failure });
  return { name, target: shown, snapshot, failure, results };
}
