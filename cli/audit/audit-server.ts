import { homedir } from 'node:os';
import path from 'node:path';
import { collect } from '@/lib/audit/collect/collect';
import { askModel } from '@/lib/audit/collect/model/ask-model';
import { evaluate } from '@/lib/audit/evaluate/evaluate';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Neighbourhood } from '@/lib/audit/model/neighbourhood';
import type { Suite } from '@/lib/audit/model/rule';
import type { Collection, Snapshot } from '@/lib/audit/model/snapshot';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import { RULES } from '@/lib/audit/suites/registry';
import { resolveDataDir } from '../launcher/data-dir';
import { comparableWith } from './baseline';
import { tell } from './output';
import type { Target } from './targets';

export interface AuditOptions {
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

export async function collectServer({ subject }: Target, options: AuditOptions): Promise<Collection> {
  // Checking a config for secrets alone starts and contacts nothing.
  const needed = RULES.some(({ suite, reads }) => options.suites.includes(suite) && reads.includes('snapshot'));
  return needed ? collect(subject, collectOptions(subject.name, options)) : { snapshot: null, failure: null };
}

export async function judgeServer(
  { subject, shown }: Target,
  { snapshot, failure }: Collection,
  { approved, neighbourhood }: { approved: Snapshot | null; neighbourhood: Neighbourhood | undefined },
  { suites, signal }: AuditOptions,
): Promise<AuditedServer> {
  const { name, settings, exposedSecrets } = subject;
  const baseline = approved && snapshot ? comparableWith(approved, snapshot) : approved;
  const opinion = suites.includes('poisoning')
    ? await askModel(snapshot, { cacheDir: cacheDir(), allowedRanges: EVERY_RANGE, signal })
    : undefined;
  const input = { settings, exposedSecrets, snapshot, baseline, neighbourhood, opinion };
  return { name, target: shown, snapshot, failure, results: await evaluate(input, { suites, failure }) };
}
