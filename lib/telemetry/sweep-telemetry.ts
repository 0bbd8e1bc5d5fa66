import { recordVerifiedMarks } from '@/lib/calls/marks';
import { now } from '@/lib/platform/clock';
import { db, Prisma } from '@/lib/platform/db';
import { log } from '@/lib/platform/log';
import { judgeServer } from './judge-server';
import { markDue } from './mark-due';
import { tallyEvents } from './tally-events';

const SERVERS_A_SWEEP = 500;

/** A source that falls silent, or speaks again, makes its servers due. */
async function watchSources(): Promise<void> {
  await db().$executeRaw`
    WITH turned AS (
      UPDATE "CallSource" SET silent = NOT silent
      WHERE silent <> coalesce(coalesce("lastBatchAt", "createdAt") + "silenceMinutes" * interval '1 minute' < ${now()}::timestamptz, false)
      RETURNING name
    )
    ${markDue(Prisma.sql`"OutsideGateway" WHERE coalesce("seenAs", name) IN (SELECT name FROM turned)`)}`;
}

/** Reads only new events and the servers that they name, so an idle server costs nothing. */
export async function sweepTelemetry(): Promise<void> {
  await tallyEvents();
  await watchSources();
  await recordVerifiedMarks();
  const due = await db().telemetryDue.findMany({
    where: { dueAt: { lte: now() } },
    orderBy: { dueAt: 'asc' },
    take: SERVERS_A_SWEEP,
  });
  for (const { serverId } of due) {
    await judgeServer(serverId).catch((error: unknown) =>
      log.error({ err: error, serverId }, 'Could not judge telemetry'),
    );
  }
}
