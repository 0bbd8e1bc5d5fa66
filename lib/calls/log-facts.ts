import type { LoadedRevision, LoadedServer } from '@/lib/inventory/load-server';
import type { Tx } from '@/lib/platform/db';
import type { Policy } from '@/lib/policy/schemas';
import { checkMark, loggingDigestOf, recentMarks } from './marks';
import type { MarkView } from './schemas';
import { IS_USE } from './used';

/** What the decision table takes from the call log. */
export interface LogFacts {
  /** The marked test call that got furthest. */
  mark: MarkView | null;
  /** Real calls in its present stage, counted up to the most that policy asks for. */
  calls: number;
}

async function bestMark(tx: Tx, serverId: string, revision: LoadedRevision): Promise<MarkView | null> {
  const where = { serverId, loggingDigest: loggingDigestOf(revision) };
  const verified = await tx.loggingMark.findFirst({
    where: { ...where, verifiedAt: { not: null } },
    orderBy: { createdAt: 'desc' },
  });
  if (verified) return checkMark(tx, verified);
  const marks = await recentMarks(tx, where);
  return (
    marks.find(({ status }) => status === 'verified') ??
    marks.find(({ status }) => status === 'incomplete') ??
    marks[0] ??
    null
  );
}

export async function logFacts(
  tx: Tx,
  server: LoadedServer,
  revision: LoadedRevision,
  policy: Policy,
): Promise<LogFacts> {
  const enough = Math.max(policy.pilotRecord.calls, policy.limitedRecord.calls);
  const [{ calls }] = await tx.$queryRaw<[{ calls: number }]>`
    SELECT count(*)::int AS calls FROM (
      SELECT FROM "CallEvent" WHERE "serverId" = ${server.id} AND at >= ${server.stageSince} AND ${IS_USE} LIMIT ${enough}
    ) AS used`;
  return { mark: await bestMark(tx, server.id, revision), calls };
}
