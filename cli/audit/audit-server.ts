import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { collect } from '@/lib/audit/collect/collect';
import { EVERY_PART, inspect } from '@/lib/audit/collect/inspect';
import { askModel } from '@/lib/audit/collect/model/ask-model';
import { EVERY_ACCESS_PART, probeAccess } from '@/lib/audit/collect/probe-access';
import { evaluate } from '@/lib/audit/evaluate/evaluate';
import { asGateCompares } from '@/lib/audit/gate/baseline-server';
import type { Access } from '@/lib/audit/model/access';
import { NO_ACCESS_SETUP } from '@/lib/audit/model/access-setup';
import type { Observed } from '@/lib/audit/model/behaviour';
import type { Inspection } from '@/lib/audit/model/inspection';
import type { Neighbourhood } from '@/lib/audit/model/neighbourhood';
import type { RuleInput, Suite } from '@/lib/audit/model/rule';
import type { Collection, Snapshot } from '@/lib/audit/model/snapshot';
import type { TestSetup } from '@/lib/audit/model/test-setup';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import { memberOf } from '@/lib/audit/snapshot/json';
import { RULES } from '@/lib/audit/suites/registry';
import { comparableWith } from './baseline';
import { behaviourOf } from './behaviour';
import { cacheDir, collectOptions, EVERY_RANGE } from './collect-options';
import type { OutsideEvidence } from './outside-evidence';
import type { Approved, HeldTarget } from './standard';

export interface AuditOptions extends OutsideEvidence {
  suites: Suite[];
  timeoutMs: number;
  signal: AbortSignal;
  setup: TestSetup;
  retest: boolean;
  listingHosts: string[];
  declaredPrograms: string[];
  requireOutside: boolean;
}

/** A runtime test has a time budget, so it gets less deep on a crowded machine. */
const inTurn = pLimit(Math.max(1, Math.floor(availableParallelism() / 2)));

export interface Collected extends Collection {
  behaviour?: Observed;
  inspection: Inspection;
  access?: Access;
}

function toolsGoneFrom(snapshot: Snapshot | null, approved: Approved | undefined): unknown[] {
  const listed = new Set(snapshot?.tools.map(({ name }) => name));
  return approved?.snapshot.catalogue.tools.filter((tool) => !listed.has(String(memberOf(tool, 'name')))) ?? [];
}

const NEED_LISTING: Suite[] = ['runtime', 'drift', 'auth', 'a2a'];
const NOT_FETCHED = { notApplicable: 'A config that is checked for secrets alone has none of its servers fetched.' };

export async function collectServer(target: HeldTarget, options: AuditOptions): Promise<Collected> {
  const { subject, approved } = target;
  const { suites, listingHosts, setup, retest, vendorSbom } = options;
  const unlisted = { snapshot: null, failure: null };
  if (suites.join() === 'secrets' && target.isInFile) return { ...unlisted, inspection: { leaks: NOT_FETCHED } };

  const rules = RULES.filter(({ suite }) => suites.includes(suite) && (suite !== 'drift' || target.gate));
  const read = new Set(rules.flatMap(({ reads }) => reads));
  const collecting = collectOptions(subject.name, options.timeoutMs, options.signal);
  // The suites that read only a server's files do not start it.
  const listed = read.has('snapshot') || suites.some((suite) => NEED_LISTING.includes(suite));
  const collection = listed ? await collect(subject, { ...collecting, listingHosts }) : unlisted;
  const { snapshot } = collection;
  const parts = EVERY_PART.filter((part) => read.has(part));
  const inspection = await inspect(subject, snapshot, parts, { ...collecting, vendorSbom });
  const access = await probeAccess(
    {
      subject,
      collection,
      setup: NO_ACCESS_SETUP,
      identities: [],
      ...target.access,
      options: { ...collecting, retest },
    },
    EVERY_ACCESS_PART.filter((part) => read.has(part)),
  );
  if (!suites.includes('runtime')) return { ...collection, inspection, access };
  const formerTools = toolsGoneFrom(snapshot, approved);
  const behaviour = await inTurn(behaviourOf, subject, snapshot, { ...collecting, setup, retest, formerTools });
  return { ...collection, inspection, access, behaviour };
}

function baselineFor({ approved, gate }: HeldTarget, snapshot: Snapshot | null): Snapshot | null {
  if (!approved || !snapshot) return approved?.snapshot ?? null;
  return comparableWith(gate ? asGateCompares(approved.snapshot, snapshot) : approved.snapshot, snapshot);
}

export async function judgeServer(
  target: HeldTarget,
  collected: Collected,
  neighbourhood: Neighbourhood | undefined,
  { suites, signal, declaredPrograms, imported, requireOutside }: AuditOptions,
): Promise<AuditedServer> {
  const { subject, shown, approved, gate } = target;
  const { snapshot, failure, behaviour, inspection, access } = collected;
  const { name, settings, exposedSecrets } = subject;
  const opinion = suites.includes('poisoning')
    ? await askModel(snapshot, { cacheDir: cacheDir(), allowedRanges: EVERY_RANGE, signal })
    : undefined;
  const input: RuleInput = {
    ...{ settings, exposedSecrets, snapshot, neighbourhood, opinion, behaviour, ...inspection, ...access },
    accessSetup: target.access?.setup ?? NO_ACCESS_SETUP,
    baseline: baselineFor(target, snapshot),
    declaredPrograms: [...declaredPrograms, ...(approved?.declaredPrograms ?? [])],
    approvedFootprint: approved?.footprint,
    approvedTraits: approved?.traits,
  };
  const results = await evaluate(input, { suites, failure, requireOutside });
  return { ...collected, name, target: shown, gate, results: [...results, ...imported] };
}
