import { behaviourKey } from '@/lib/audit/collect/runtime/behaviour-key';
import { observeBehaviour } from '@/lib/audit/collect/runtime/observe-behaviour';
import { isBehaviour, type Observed } from '@/lib/audit/model/behaviour';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { NO_SETUP } from '@/lib/audit/model/test-setup';
import type { AuditSubject, Collection } from '@/lib/audit/model/snapshot';
import { runsLocally } from '@/lib/inventory/kinds';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { readBehaviour } from './read-behaviour';
import { summarise } from './summarise';
import { summaryOf, type BehaviourSummary } from './summary';
import { formerTools, suspectTools } from './suspicions';
import { readSetup } from './stored-setup';

export interface Test {
  observed: Observed;
  /** Set when `observed` is a behaviour. */
  summary?: BehaviourSummary;
  /** Set when that behaviour is new, and so is to be stored. */
  key?: string;
}

interface Testable {
  id: string;
  serverId: string;
  kind: string;
  behaviourSummary: string | null;
}

/** A revision's behaviour for one run: the stored one while it stands, or else a new one. It writes nothing. */
export async function testRevision(
  revision: Testable,
  subject: AuditSubject,
  { snapshot, failure }: Collection,
  options: CollectOptions,
): Promise<Test> {
  const { id: revisionId, serverId } = revision;
  const local = runsLocally(revision.kind);
  const earlier = summaryOf(revision);
  // A server that does not get as far as its tools would seem to have lost every flaw.
  if (local && earlier && failure) return { observed: { skipped: failure.message } };

  const setup = local ? await readSetup(db(), revisionId) : NO_SETUP;
  const key = local && snapshot ? behaviourKey(snapshot, subject, setup) : '';
  const snapshotDigest = snapshot?.digest ?? null;
  const stands = earlier && (await db().behaviour.count({ where: { revisionId, key, reuseUntil: { gt: now() } } }));
  const stored = stands ? await readBehaviour(db(), revisionId) : null;
  if (earlier && stored) return { observed: stored, summary: { ...earlier, snapshotDigest } };

  const observed = await observeBehaviour(subject, snapshot, {
    ...options,
    setup,
    formerTools: local && snapshot ? await formerTools(db(), serverId, snapshot.catalogue.tools) : [],
    suspectTools: local ? await suspectTools(db(), serverId) : [],
  });
  if (isBehaviour(observed)) return { observed, key, summary: summarise(observed, snapshotDigest, now()) };

  // No longer testing a server, as after attaching a saved catalogue, repairs nothing that it was seen to do.
  const last = local && earlier && 'notApplicable' in observed ? await readBehaviour(db(), revisionId) : null;
  return earlier && last ? { observed: last, summary: earlier } : { observed };
}
