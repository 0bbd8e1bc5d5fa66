import { availableParallelism, homedir } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import { collect } from '@/lib/audit/collect/collect';
import { askModel } from '@/lib/audit/collect/model/ask-model';
import { evaluate } from '@/lib/audit/evaluate/evaluate';
import type { Footprint, Observed } from '@/lib/audit/model/behaviour';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Neighbourhood } from '@/lib/audit/model/neighbourhood';
import type { Suite } from '@/lib/audit/model/rule';
import type { Collection, Snapshot } from '@/lib/audit/model/snapshot';
import type { TestSetup } from '@/lib/audit/model/test-setup';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import { memberOf } from '@/lib/audit/snapshot/json';
import { RULES } from '@/lib/audit/suites/registry';
import { resolveDataDir } from '../launcher/data-dir';
import { comparableWith, type Approved } from './baseline';
import { behaviourOf } from './behaviour';
import { tell } from './output';
import type { Target } from './targets';

export interface AuditOptions {
  suites: Suite[];
  timeoutMs: number;
  signal: AbortSignal;
  setup: TestSetup;
  retest: boolean;
  listingHosts: string[];
  declaredPrograms: string[];
}

/** A runtime test has a time budget, so it gets less deep on a crowded machine. */
const inTurn = pLimit(Math.max(1, Math.floor(availableParallelism() / 2)));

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

export interface Collected extends Collection {
  behaviour?: Observed;
}

function toolsGoneFrom(snapshot: Snapshot | null, approved: Approved | null): unknown[] {
  const listed = new Set(snapshot?.tools.map(({ name }) => name));
  return approved?.snapshot.catalogue.tools.filter((tool) => !listed.has(String(memberOf(tool, 'name')))) ?? [];
}

export async function collectServer(
  { subject }: Target,
  approved: Approved | null,
  options: AuditOptions,
): Promise<Collected> {
  const { suites, listingHosts, setup, retest } = options;
  // Checking a config for secrets alone starts and contacts nothing.
  const needed = RULES.some(({ suite, reads }) => suites.includes(suite) && reads.includes('snapshot'));
  if (!needed) return { snapshot: null, failure: null };
  const collecting = collectOptions(subject.name, options);
  const collection = await collect(subject, { ...collecting, listingHosts });
  if (!suites.includes('runtime')) return collection;
  const { snapshot } = collection;
  const formerTools = toolsGoneFrom(snapshot, approved);
  const behaviour = await inTurn(behaviourOf, subject, snapshot, { ...collecting, setup, retest, formerTools });
  return { ...collection, behaviour };
}

export async function judgeServer(
  { subject, shown }: Target,
  { snapshot, failure, behaviour }: Collected,
  { approved, neighbourhood }: { approved: Approved | null; neighbourhood: Neighbourhood | undefined },
  { suites, signal, declaredPrograms }: AuditOptions,
): Promise<AuditedServer> {
  const { name, settings, exposedSecrets } = subject;
  const baseline = approved && (snapshot ? comparableWith(approved.snapshot, snapshot) : approved.snapshot);
  const opinion = suites.includes('poisoning')
    ? await askModel(snapshot, { cacheDir: cacheDir(), allowedRanges: EVERY_RANGE, signal })
    : undefined;
  const runtime = { behaviour, declaredPrograms, approvedFootprint: approved?.footprint };
  const input = { settings, exposedSecrets, snapshot, baseline, neighbourhood, opinion, ...runtime };
  return { name, target: shown, snapshot, failure, behaviour, results: await evaluate(input, { suites, failure }) };
}
