import type { RuleResult } from '@/lib/audit/model/rule';
import { RULES } from '@/lib/audit/suites/registry';
import { isHosted } from '@/lib/inventory/kinds';
import { isAudited } from '@/lib/inventory/stages';
import { db } from '@/lib/platform/db';
import { isOutage } from '@/lib/platform/outage';
import { isAppError } from '@/lib/platform/errors';
import { log } from '@/lib/platform/log';
import { claimRun, releaseRun, type Claim } from './claim-run';
import { commitRun, supersede, type Observation } from './commit-run';
import { commitUnchanged } from './commit-unchanged';
import { loadRevision, type RevisionToAudit } from './load-revision';
import { observe, type Watch } from './observe';
import { enqueueRuns } from './queue-run';
import { showProgress } from './show-progress';

/** After this many workers have died on a run, it is given up, in case the server is what kills them. */
const MAX_ATTEMPTS = 3;
/** A hosted server that takes longer over its list is audited apart from the rest, with the full time limit. */
const PATIENCE_MS = 3000;
/** From its next audit on, so is one that takes longer over all of it, as when it ignores a probe. */
const LONG_AUDIT_MS = 12_000;

function failedInside(problem: string): Observation {
  const results = RULES.map(({ id, suite, version }): RuleResult => ({
    ...{ rule: id, suite, ruleVersion: version, inputDigest: '' },
    ...{ outcome: 'error', reason: problem, exhaustive: false, findings: [] },
  }));
  return { snapshot: null, failure: null, results };
}

async function observeOrExplain(claim: Claim, revision: RevisionToAudit, watch: Watch): Promise<Observation> {
  if (claim.attempts > MAX_ATTEMPTS) {
    return failedInside(`The worker stopped ${MAX_ATTEMPTS} times during this audit. Its log may say why.`);
  }
  try {
    return await observe(revision, watch);
  } catch (error) {
    // That says nothing of the server. The run stays unfinished, and is put back on the queue.
    if (isOutage(error)) throw error;
    if (!watch.signal?.aborted) log.error({ err: error, runId: claim.id }, 'An audit failed inside Gatehouse');
    return failedInside(isAppError(error) ? error.message : 'Gatehouse itself failed. The worker’s log has the cause.');
  }
}

/**
 * Audits one revision and records the outcome. Safe to call twice for the same run. With `givesWay`, a server that keeps
 * it waiting is moved to the slow queue.
 */
export async function executeRun(runId: string, stop?: AbortSignal, { givesWay = false } = {}): Promise<void> {
  const claim = await claimRun(runId);
  if (!claim) return;
  const revision = await loadRevision(claim.revisionId);
  const { server } = revision;
  if (!isAudited(server.stage) || ![server.liveId, server.candidateId].includes(revision.id)) {
    return supersede(db(), claim);
  }

  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const began = performance.now();
  let keptWaiting = false;
  const impatience = setTimeout(() => {
    keptWaiting = isHosted(revision.kind);
    if (keptWaiting && givesWay) abort();
  }, PATIENCE_MS);
  const onListed = (): void => clearTimeout(impatience);
  const progress = showProgress(claim);
  if (stop?.aborted) abort();
  stop?.addEventListener('abort', abort);
  const watch = { signal: attempt.signal, onProgress: progress.show, onListed };
  const observation = await observeOrExplain(claim, revision, watch).finally(() => {
    onListed();
    stop?.removeEventListener('abort', abort);
    return progress.end();
  });

  if (stop?.aborted) return void (await releaseRun(claim));
  if (attempt.signal.aborted) return enqueueRuns(await releaseRun(claim, 'audit-remote-slow'));
  keptWaiting ||= isHosted(revision.kind) && performance.now() - began > LONG_AUDIT_MS;
  observation.slow = keptWaiting || observation.failure?.code === 'timeout';
  if (!(await commitUnchanged(claim, revision, observation))) await commitRun(claim, revision, observation);
}
