import { footprintToApprove } from '@/lib/behaviour/approved-footprint';
import { dropStrayConnections } from '@/lib/connections/follow-address';
import { fileTools } from '@/lib/exfiltration/file-tools';
import { closeFindings } from '@/lib/findings/close-findings';
import { COMPARISONS } from '@/lib/findings/comparisons';
import { endExceptions } from '@/lib/findings/end-exceptions';
import { handOverFindings } from '@/lib/findings/hand-over-findings';
import { APPROVAL_INCLUDE, type LoadedApproval, type LoadedServer } from '@/lib/inventory/load-server';
import { after, DAY, now } from '@/lib/platform/clock';
import type { Prisma } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import type { Ref } from '@/lib/platform/fields';
import { auditAfresh } from '@/lib/runs/queue-run';
import { traitsToApprove } from '@/lib/supply-chain/approved-traits';
import type { Work } from '@/lib/trail/work';
import type { Assessment } from './assess';
import { keepApprovalState } from './decision-state';
import type { ApprovalKind, Terms } from './schemas';

interface Grant extends Terms {
  kind: ApprovalKind;
  note: string;
  approvers: Ref[];
  teamOfOne: boolean;
}

type NewApproval = Omit<Prisma.ApprovalUncheckedCreateInput, 'serverId' | 'createdAt'>;

/** Makes an approval the server's current one, and its revision live. */
export async function putInForce(
  work: Work,
  server: LoadedServer,
  data: NewApproval,
  { keepsTimeInStage }: { keepsTimeInStage: boolean },
): Promise<LoadedApproval> {
  const { tx } = work;
  const approval = await tx.approval.create({
    data: { ...data, serverId: server.id, createdAt: now() },
    include: APPROVAL_INCLUDE,
  });
  const { revisionId, stage } = approval;
  await tx.server.update({
    where: { id: server.id },
    data: {
      stage,
      stageSince: keepsTimeInStage && stage === server.stage ? undefined : now(),
      suspendedFrom: null,
      approvalId: approval.id,
      liveId: revisionId,
      candidateId: revisionId === server.candidateId ? null : undefined,
    },
  });
  await fileTools(tx, server.id);

  if (revisionId !== server.live.id) {
    await dropStrayConnections(work, server.id);
    await handOverFindings(work, server.live.id, revisionId);
    // Its findings are closed, so its results must not be reused should it ever come back.
    await tx.result.updateMany({ where: { revisionId: server.live.id }, data: { exhaustive: false } });
    await tx.revision.update({ where: { id: server.live.id }, data: { lastCompleteAt: null } });
  }
  const rebased =
    approval.snapshotId !== server.approval?.snapshotId ||
    approval.footprint !== server.approval.footprint ||
    approval.traitsDigest !== server.approval.traitsDigest;
  if (revisionId !== server.live.id || rebased || stage !== server.stage) {
    // Drift is measured from the new baseline now, and a new stage has other neighbours.
    for (const id of new Set([revisionId, server.candidateId ?? revisionId])) await auditAfresh(work, id);
  }
  return approval;
}

/** Binds an approval to the snapshot and table of an assessment. The caller holds the lock, and has checked the table. */
export async function grantApproval(
  work: Work,
  server: LoadedServer,
  assessment: Assessment,
  grant: Grant,
): Promise<LoadedApproval> {
  const { revision, facts, rows, verdict, policyVersion, harmless } = assessment;
  if (!revision.snapshot)
    throw new AppError('conflict', 'There is no snapshot to approve. Get an audit through first.');
  const { id: snapshotId, digest } = revision.snapshot;
  const provisional = grant.kind === 'adoption';
  const days = provisional ? facts.policy.provisionalDays : facts.policy.approvalDays;

  const approval = await putInForce(
    work,
    server,
    {
      ...{ ...grant, snapshotId, rows, verdict, policyVersion, provisional },
      revisionId: revision.id,
      stage: facts.stage,
      footprint: footprintToApprove(revision, server.approval),
      traitsDigest: await traitsToApprove(work.tx, server, revision),
      lineage: facts.equivalents.filter((other) => other !== digest),
      expiresAt: after(now(), days * DAY),
    },
    { keepsTimeInStage: harmless },
  );
  await keepApprovalState(work.tx, approval, assessment);
  await closeFindings(work, { revisionId: revision.id, ...COMPARISONS }, 're-approved');
  const stillCovered = [
    ...facts.equivalents,
    ...(server.candidate?.snapshot ? [server.candidate.snapshot.digest] : []),
  ];
  await endExceptions(
    work,
    { serverId: server.id, row: { not: null }, covers: { notIn: stillCovered } },
    'evidence-changed',
  );

  const { kind, teamOfOne } = grant;
  const approvers = grant.approvers.map(({ name }) => name);
  work.record('approval.granted', server.id, {
    approvalId: approval.id,
    kind,
    stage: facts.stage,
    snapshotDigest: digest,
    approvers,
    teamOfOne,
  });
  return approval;
}
