import { ACCESS_DAYS } from '@/lib/audit/model/telemetry';
import { settledSeq } from '@/lib/calls/insert-events';
import { IS_USE } from '@/lib/calls/used';
import { after, DAY, now } from '@/lib/platform/clock';
import { db, Prisma, transaction, type Tx } from '@/lib/platform/db';
import { markDue } from './mark-due';

const READER = 'telemetry';
const STEP = 50_000n;

export type Signal = 'calls' | 'records' | 'denied' | 'invalid' | 'destination' | 'refused' | 'scope';

/** A row that is still `started` comes by again with its outcome, so each event is counted once. */
async function tally(tx: Tx, from: bigint, to: bigint): Promise<void> {
  await tx.$executeRaw`
    WITH tallied AS (
      INSERT INTO "CallTally" AS t ("serverId", hour, signal, key, tool, detail, caller, count, "lastAt", "traceId")
      SELECT "serverId", date_trunc('hour', at), signal, md5(json_build_array(of_tool, detail, caller)::text),
        of_tool, detail, caller, least(sum(amount), 2e9), max(at), (array_agg("traceId" ORDER BY at DESC))[1]
      FROM "CallEvent", LATERAL (VALUES
        ('calls', ${IS_USE}, tool, NULL, NULL, 1),
        ('records', ${IS_USE} AND records > 0, NULL, NULL, NULL, records),
        ('denied', kind = 'call' AND outcome = 'denied', tool, control, NULL, 1),
        ('invalid', (outcome = 'denied' AND control = 'schema') OR "errorClass" IN ('invalid-params', 'rpc-32602'),
          tool, NULL, coalesce(workload, actor), 1),
        ('destination', outcome = 'ok' AND destination IS NOT NULL, tool, destination, NULL, 1),
        ('refused', outcome = 'denied' AND control = 'destination-list' AND tool IS NULL AND destination IS NOT NULL,
          NULL, destination, NULL, 1),
        ('scope', kind = 'scope-change' AND outcome = 'ok',
          NULL, scope, CASE WHEN credential = 'shared' THEN NULL ELSE coalesce(actor, workload) END, 1)
      ) AS signals (signal, applies, of_tool, detail, caller, amount)
      WHERE seq > ${from} AND seq <= ${to} AND applies AND outcome <> 'started' AND NOT synthetic AND "serverId" IS NOT NULL
      GROUP BY "serverId", date_trunc('hour', at), signal, of_tool, detail, caller
      ON CONFLICT ("serverId", hour, signal, key) DO UPDATE SET
        count = least(t.count::bigint + excluded.count, 2e9),
        "lastAt" = greatest(t."lastAt", excluded."lastAt"),
        "traceId" = excluded."traceId"
      RETURNING "serverId"
    )
    ${markDue(Prisma.sql`tallied`)}`;
}

/** Folds new events into hourly counts, and marks their servers as due. The cursor's lock makes workers take turns. */
export async function tallyEvents(): Promise<void> {
  const settled = await settledSeq();
  await db().callCursor.createMany({ data: { name: READER, seq: 0 }, skipDuplicates: true });
  for (let more = true; more;) {
    more = await transaction(async (tx) => {
      const [{ seq }] = await tx.$queryRaw<[{ seq: bigint }]>`
        SELECT seq FROM "CallCursor" WHERE name = ${READER} FOR UPDATE`;
      if (seq >= settled) return false;
      const to = seq + STEP < settled ? seq + STEP : settled;
      await tally(tx, seq, to);
      await tx.callCursor.update({ where: { name: READER }, data: { seq: to } });
      return to < settled;
    });
  }
  await db().callTally.deleteMany({ where: { hour: { lt: after(now(), -(ACCESS_DAYS + 1) * DAY) } } });
}
