import { availableParallelism, homedir } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import { collect } from '@/lib/audit/collect/collect';
import { EVERY_PART, inspect } from '@/lib/audit/collect/inspect';
import { askModel } from '@/lib/audit/collect/model/ask-model';
import { evaluate } from '@/lib/audit/evaluate/evaluate';
import type { Observed } from '@/lib/audit/model/behaviour';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Inspection } from '@/lib/audit/model/inspection';
import type { Neighbourhood } from '@/lib/audit/model/neighbourhood';
import type { Suite } from '@/lib/audit/model/rule';
import type { Collection, Snapshot } from '@/lib/audit/model/snapshot';
import type { TestSetup } from '@/lib/audit/model/test-setup';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import { memberOf } from '@/lib/audit/snapshot/json';
import { RULES } from '@/lib/audit/suites/registry';
import { configuredSources } from '@/lib/platform/config';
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
  inspection: Inspection;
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
  const rules = RULES.filter(({ suite }) => suites.includes(suite) && (suite !== 'drift' || approved));
  const read = new Set(rules.flatMap(({ reads }) => reads));
  const collecting = collectOptions(subject.name, options);
  // The suites that read only a server's files do not start it.
  const listed = read.has('snapshot') || suites.some((suite) => suite === 'runtime' || suite === 'drift');
  const collection = listed
    ? await collect(subject, { ...collecting, listingHosts })
    : { snapshot: null, failure: null };
  const { snapshot } = collection;
  const inspecting = { ...collecting, sources: configuredSources(), advisoryDir: path.join(cacheDir(), 'advisories') };
  const parts = EVERY_PART.filter((part) => read.has(part));
  const inspection = await inspect(subject, snapshot, parts, inspecting);
  if (!suites.includes('runtime')) return { ...collection, inspection };
  const formerTools = toolsGoneFrom(snapshot, approved);
  const behaviour = await inTurn(behaviourOf, subject, snapshot, { ...collecting, setup, retest, formerTools });
  return { ...collection, inspection, behaviour };
}

export async function judgeServer(
  { subject, shown }: Target,
  { snapshot, failure, behaviour, inspection }: Collected,
  { approved, neighbourhood }: { approved: Approved | null; neighbourhood: Neighbourhood | undefined },
  { suites, signal, declaredPrograms }: AuditOptions,
): Promise<AuditedServer> {
  const { name, settings, exposedSecrets } = subject;
  const baseline = approved && (snapshot ? comparableWith(approved.snapshot, snapshot) : approved.snapshot);
  const opinion = suites.includes('poisoning')
    ? await askModel(snapshot, { cacheDir: cacheDir(), allowedRanges: EVERY_RANGE, signal })
    : undefined;
  const runtime = { behaviour, declaredPrograms, approvedFootprint: approved?.footprint };
  const input = { settings, exposedSecrets, snapshot, baseline, neighbourhood, opinion, ...runtime, ...inspection };
  return { name, target: shown, snapshot, failure, behaviour, results: await evaluate(input, { suites, failure }) };
}
