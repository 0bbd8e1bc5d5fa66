import { authorize } from '@/lib/access/authorize';
import { authorizeJudge } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { fileTools } from '@/lib/exfiltration/file-tools';
import { closeFindings } from '@/lib/findings/close-findings';
import { COMPARISONS } from '@/lib/findings/comparisons';
import { lockServer, requireActive, type LoadedServer } from '@/lib/inventory/load-server';
import { isAudited, isDeployed, stageName, type DeployedStage } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import type { Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { auditAfresh } from '@/lib/runs/queue-run';
import { doWork, type Work } from '@/lib/trail/work';
import { assess } from './assess';
import { closeRequests } from './requests';
import { graveFindings } from './table/compute-table';
import { isSatisfied } from './table/schemas';

/** The caller holds the server's lock. */
export async function suspend(work: Work, { id, stage }: LoadedServer, reason: string): Promise<void> {
  await work.tx.server.update({ where: { id }, data: { stage: 'suspended', suspendedFrom: stage, stageSince: now() } });
  await fileTools(work.tx, id);
  await closeRequests(work, { serverId: id, kind: 'promotion' }, 'withdrawn', 'The server was suspended.');
  work.record('server.suspended', id, { from: stage, reason });
}

export async function suspendServer(actor: Actor, id: string, reason: string): Promise<void> {
  authorize(actor, 'stages:suspend');
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, id);
    requireActive(server);
    if (server.stage === 'suspended') throw new AppError('conflict', `${server.name} is suspended already.`);
    await suspend(work, server, reason);
  });
}

/** What stands between a suspended server and its old approval, or null. */
async function obstacle(tx: Tx, server: LoadedServer, stage: DeployedStage): Promise<string | null> {
  const { rows, facts } = await assess(tx, server, server.live, stage);
  const blocking = rows.find(({ id, status }) => (id === 'blockers' || id === 'audit') && !isSatisfied(status));
  if (blocking) return `The cause may not be gone. ${blocking.detail}`;
  const reapprove = `Request re-approval for ${stageName(stage)}, which also reinstates it.`;
  if (facts.changed) return `It has changed since its approval. ${reapprove}`;
  const [cause] = graveFindings({ ...facts, inUse: true });
  if (cause) return `The cause may not be gone. ${cause.message} Repair or triage that finding first.`;
  return server.approval && server.approval.expiresAt > now() ? null : `Its approval has expired. ${reapprove}`;
}

export async function reinstateServer(actor: Actor, id: string, reason: string): Promise<void> {
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, id);
    await authorizeJudge(work.tx, actor, 'stages:decide', server);
    const ended = !isAudited(server.stage);
    if (!ended && server.stage !== 'suspended') {
      throw new AppError(
        'conflict',
        `${server.name} is in ${stageName(server.stage)}, so there is nothing to reinstate.`,
      );
    }
    const stage = server.suspendedFrom ?? 'intake';
    const refusal = isDeployed(stage) ? await obstacle(work.tx, server, stage) : null;
    if (refusal) throw new AppError('conflict', refusal);

    await work.tx.server.update({ where: { id }, data: { stage, suspendedFrom: null, stageSince: now() } });
    await fileTools(work.tx, id);
    if (ended) {
      // With no approval to drift from, the next audit would take these for repaired.
      await closeFindings(work, { serverId: id, ...COMPARISONS }, 'retired');
      await auditAfresh(work, server.live.id);
    }
    work.record('server.reinstated', id, { stage, reason });
  });
}
