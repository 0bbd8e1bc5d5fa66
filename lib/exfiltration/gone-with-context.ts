import { findNeighbours } from '@/lib/audit/suites/exfiltration/neighbours/find-neighbours';
import { classifyObserved } from '@/lib/audit/suites/exfiltration/proven-legs';
import { ruleById } from '@/lib/audit/suites/registry';
import { readBehaviour } from '@/lib/behaviour/read-behaviour';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { isDeployed } from '@/lib/inventory/stages';
import type { Finding, Tx } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { correctionsOn } from './corrections';
import { SERVERS_NAMED } from './neighbourhood-of';
import { stageIndex } from './stage-index';

/** What a rule would report on the revision's snapshot on record, with today's neighbours and corrections. */
async function subjectsToday(tx: Tx, revisionId: string, ruleId: string): Promise<Set<string>> {
  const { snapshotId, server } = await tx.revision.findUniqueOrThrow({
    where: { id: revisionId },
    select: { snapshotId: true, server: { select: { id: true, stage: true } } },
  });
  if (!snapshotId) return new Set();
  const snapshot = await readSnapshot(tx, snapshotId);
  const { catalogue, settings } = snapshot;
  const corrections = await correctionsOn(tx, server.id, snapshot);
  const behaviour = (await readBehaviour(tx, revisionId)) ?? undefined;
  const tools = classifyObserved(catalogue, behaviour, corrections);
  const neighbours = isDeployed(server.stage)
    ? await findNeighbours(catalogue, tools, stageIndex(tx, server.stage, server.id), SERVERS_NAMED)
    : null;
  const input = {
    settings,
    exposedSecrets: [],
    snapshot,
    baseline: null,
    behaviour,
    neighbourhood: { corrections, neighbours },
  };
  const answer = ruleById(ruleId)?.check(input);
  return new Set(Array.isArray(answer) ? answer.map(({ subject }) => storable(subject)) : []);
}

/**
 * Tells, for findings of one revision that are no longer reported, whether each would have gone with no change to
 * its server. Ask before the revision takes its new snapshot.
 */
export function goneWithContext(
  tx: Tx,
  revisionId: string,
): (finding: Pick<Finding, 'suite' | 'rule' | 'subject'>) => Promise<boolean> {
  const byRule = new Map<string, Set<string>>();
  return async ({ suite, rule, subject }) => {
    if (suite !== 'exfiltration') return false;
    const subjects = byRule.get(rule) ?? (await subjectsToday(tx, revisionId, rule));
    byRule.set(rule, subjects);
    return !subjects.has(subject);
  };
}
