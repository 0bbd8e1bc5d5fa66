import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { authorizeJudge, conflictOfInterest } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { toolsOf } from '@/lib/audit/snapshot/tools';
import { fileTools } from '@/lib/exfiltration/file-tools';
import { closeFindings } from '@/lib/findings/close-findings';
import { COMPARISONS } from '@/lib/findings/comparisons';
import { admitsOf, defaultAdmits, narrowerOf } from '@/lib/gateway/callers/audience';
import {
  APPROVAL_INCLUDE,
  lockServer,
  settingsOf,
  type LoadedApproval,
  type LoadedServer,
} from '@/lib/inventory/load-server';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { rung, stageName, type DeployedStage } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import type { Prisma, Tx } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { digestOf } from '@/lib/platform/hash';
import { auditAfresh } from '@/lib/runs/queue-run';
import { doWork } from '@/lib/trail/work';
import { keepApprovalState } from './decision-state';
import { leaveLadder } from './end-server';
import { followLiveChange } from './follow-live-change';
import { putInForce } from './grant-approval';
import { closeRequests } from './requests';
import type { rollbackInputSchema, Terms } from './schemas';
import { AUDIENCES, isUsualAt } from './terms';

type Input = z.output<typeof rollbackInputSchema>;

function refuse(message: string): never {
  throw new AppError('conflict', message);
}

async function requireRestorable(tx: Tx, earlier: LoadedApproval): Promise<void> {
  const revision = await tx.revision.findUniqueOrThrow({
    where: { id: earlier.revisionId },
    include: { results: { where: { outcome: 'fail' } }, findings: { where: { severity: 'critical' } } },
  });
  const { settings } = await readSnapshot(tx, earlier.snapshotId);
  const instead = 'Add it as a candidate to have it reviewed again.';
  if (digestOf(settings) !== digestOf(settingsOf(revision)))
    refuse(`That revision was edited after its approval. ${instead}`);
  if (revision.findings.some(({ rule }) => revision.results.some((result) => result.rule === rule))) {
    refuse(`That revision had a critical finding when it was replaced. ${instead}`);
  }
}

function alsoIn({ allowedTools }: LoadedApproval, others: string[]): string[] {
  return allowedTools.filter((name) => others.includes(name));
}

/** Those that the server last had at a stage; an adopted one never stood there, and gets the usual ones. */
async function termsAt(tx: Tx, { serverId, snapshotId }: LoadedApproval, stage: DeployedStage): Promise<Terms> {
  const last = await tx.approval.findFirst({ where: { serverId, stage }, orderBy: { id: 'desc' } });
  if (last) return { ...last, admits: admitsOf(last) };
  const tools = toolsOf((await readSnapshot(tx, snapshotId)).catalogue).filter((tool) => isUsualAt(stage, tool));
  return {
    allowedTools: tools.map(({ name }) => storable(name)),
    audience: AUDIENCES[stage],
    admits: defaultAdmits(stage),
  };
}

/** The approval to put in force. It never allows more, or for longer, than one that was granted. */
async function restored(
  tx: Tx,
  actor: Actor,
  server: LoadedServer,
  current: LoadedApproval,
  input: Input,
): Promise<LoadedApproval> {
  if (input.to === 'stage') {
    if (rung(input.stage) >= rung(current.stage)) refuse(`Choose a stage below ${stageName(current.stage)}.`);
    const { allowedTools, audience, admits } = await termsAt(tx, current, input.stage as DeployedStage);
    return {
      ...current,
      stage: input.stage,
      allowedTools: alsoIn(current, allowedTools),
      audience,
      admits: narrowerOf(admits, admitsOf(current)),
    };
  }
  if (input.to === 'fewer-tools') {
    const allowedTools = current.allowedTools.filter((name) => !input.withhold.includes(name));
    if (allowedTools.length === current.allowedTools.length) refuse('None of these tools is allowed at present.');
    return { ...current, allowedTools };
  }

  const where = { id: input.approvalId, serverId: server.id };
  const earlier = found(await tx.approval.findFirst({ where, include: APPROVAL_INCLUDE }), 'approval');
  if (earlier.expiresAt <= now()) refuse('That approval has expired. Add its version as a candidate instead.');
  if (rung(earlier.stage) > rung(current.stage))
    refuse('That approval is for a higher stage. Request the stage instead.');
  if (earlier.revisionId !== current.revisionId) {
    await authorizeJudge(tx, actor, 'stages:decide', server);
    await requireRestorable(tx, earlier);
  } else if (earlier.snapshot.digest !== current.snapshot.digest) {
    refuse('Gatehouse cannot make this server serve its earlier tools again. Withhold tools or suspend it instead.');
  } else if (earlier.stage === current.stage) {
    refuse('That approval is for the same revision and stage as the current one.');
  }
  // What was withheld from that revision since stays withheld.
  const last = await tx.approval.findFirstOrThrow({
    where: { serverId: server.id, revisionId: earlier.revisionId },
    orderBy: { id: 'desc' },
  });
  const { expiresAt, warnedAt, expiryRecordedAt } = earlier.expiresAt < current.expiresAt ? earlier : current;
  const admits = narrowerOf(admitsOf(earlier), admitsOf(current));
  return {
    ...earlier,
    allowedTools: alsoIn(earlier, last.allowedTools),
    admits,
    expiresAt,
    warnedAt,
    expiryRecordedAt,
  };
}

export async function rollBack(actor: Actor, serverId: string, input: Input): Promise<void> {
  authorize(actor, 'stages:decide');
  const { reason } = input;
  await doWork(actor, async (work) => {
    const { tx } = work;
    const server = await lockServer(tx, serverId);
    const current = server.approval;
    if (!current) refuse(`${server.name} is not deployed, so there is nothing to roll back.`);
    const event = { from: server.stage, reason };

    if (input.to === 'stage' && input.stage === 'intake') {
      await leaveLadder(work, server, 'intake', reason);
      await closeFindings(work, { serverId, ...COMPARISONS }, 'retired');
      await auditAfresh(work, server.live.id);
      return work.record('server.rolled-back', serverId, { ...event, stage: 'intake', approvalId: null });
    }

    const {
      id,
      serverId: _,
      createdAt,
      snapshot,
      revision,
      rows,
      ...terms
    } = await restored(tx, actor, server, current, input);
    const otherRevision = revision.id !== server.live.id;
    if (otherRevision || terms.stage !== current.stage) {
      await closeRequests(work, { serverId }, 'withdrawn', 'The server was rolled back.');
    }
    const approval = await putInForce(
      work,
      server,
      {
        ...terms,
        admits: admitsOf(terms),
        rows: rows as Prisma.InputJsonValue,
        kind: 'rollback',
        note: reason,
        approvers: [{ id: actor.id, name: actor.name }],
        teamOfOne: terms.teamOfOne || (otherRevision && conflictOfInterest(actor, server) !== null),
      },
      { keepsTimeInStage: !otherRevision },
    );
    await keepApprovalState(tx, approval);
    if (server.stage === 'suspended') {
      // Only a reinstatement, which checks that the cause is gone, serves it again.
      const data = { stage: server.stage, suspendedFrom: approval.stage, stageSince: server.stageSince };
      await tx.server.update({ where: { id: serverId }, data });
      await fileTools(tx, serverId);
    }
    work.record('server.rolled-back', serverId, { ...event, stage: approval.stage, approvalId: approval.id });
    await followLiveChange(work, serverId);
  });
}
