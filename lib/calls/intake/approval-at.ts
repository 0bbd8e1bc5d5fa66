import { db, type Approval, type TrailEvent } from '@/lib/platform/db';

const [SUSPENDED, REINSTATED] = ['server.suspended', 'server.reinstated'];

type Granted = Pick<Approval, 'id' | 'kind' | 'snapshotId' | 'policyVersion' | 'createdAt' | 'expiresAt'>;

/** A server's approvals, and what stopped or resumed them. Both are newest first. */
export interface History {
  approvals: Granted[];
  turns: Pick<TrailEvent, 'type' | 'at'>[];
}

export async function readHistory(serverId: string): Promise<History> {
  const [approvals, turns] = await Promise.all([
    db().approval.findMany({
      where: { serverId },
      select: { id: true, kind: true, snapshotId: true, policyVersion: true, createdAt: true, expiresAt: true },
      orderBy: { id: 'desc' },
    }),
    db().trailEvent.findMany({
      where: {
        serverId,
        OR: [
          { type: { in: [SUSPENDED, REINSTATED, 'server.rejected', 'server.retired'] } },
          { type: 'server.rolled-back', payload: { contains: '"stage":"intake"' } },
        ],
      },
      select: { type: true, at: true },
      orderBy: { seq: 'desc' },
    }),
  ]);
  return { approvals, turns };
}

/** Null when the server was not to be called at that time. */
export function approvalAt({ approvals, turns }: History, time: Date): Granted | null {
  const granted = approvals.filter(({ createdAt }) => createdAt <= time);
  const [approval] = granted;
  if (!approval || approval.expiresAt <= time) return null;
  // A new approval lifts a suspension, but a rollback does not.
  const { createdAt } = granted.find(({ kind }) => kind !== 'rollback') ?? approval;
  const since = turns.filter(({ at }) => at >= createdAt && at <= time).map(({ type }) => type);
  const hasEnded = since.some((type) => type !== SUSPENDED && type !== REINSTATED);
  return hasEnded || since[0] === SUSPENDED ? null : approval;
}
