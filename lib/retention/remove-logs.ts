import { IS_USE } from '@/lib/calls/used';
import { AUDITED_STAGES } from '@/lib/inventory/stages';
import { Prisma } from '@/lib/platform/db';
import { signer } from '@/lib/platform/signing-key';
import { currentPolicy } from '@/lib/policy/current-policy';
import type { ChosenSource } from '@/lib/streams/schemas';
import { erasePayloads } from '@/lib/trail/erasures';
import type { EventType } from '@/lib/trail/events';
import { PAYLOAD_MATCHES } from '@/lib/trail/walk-chain';
import { unheld, type Batch } from './batch';

/** Approvals, and the account of what was removed and held. Other gateways' calls are judged by past roll-backs. */
const PERMANENT: EventType[] = [
  'approval.granted',
  'server.rolled-back',
  'retention.changed',
  'retention.swept',
  'hold.placed',
  'hold.released',
  'trail.resumed',
];

/** SQL for a row that every stream of the source has delivered, paused ones included. */
function delivered(source: ChosenSource): Prisma.Sql {
  return Prisma.sql`seq <= ALL(SELECT coalesce("rejectedAfter", c.seq) FROM "StreamCursor" c WHERE c.source = ${source})`;
}

export async function removeCalls(batch: Batch): Promise<number> {
  const { tx, before, limit } = batch;
  const { pilotRecord, limitedRecord } = (await currentPolicy(tx)).policy;
  // A decision table counts calls since the stage began, up to the most that policy asks for.
  return tx.$executeRaw`
    WITH counted AS MATERIALIZED (
      SELECT used.id FROM "Server" s, LATERAL (
        SELECT id, at FROM "CallEvent" WHERE "serverId" = s.id AND at >= s."stageSince" AND ${IS_USE}
        ORDER BY at DESC LIMIT ${Math.max(pilotRecord.calls, limitedRecord.calls)}) used
      WHERE s.stage = ANY(${AUDITED_STAGES}) AND s."stageSince" < ${before} AND used.at < ${before})
    DELETE FROM "CallEvent" WHERE at < ${before} AND ${delivered('calls')} AND id IN (
      SELECT id FROM "CallEvent" e
      WHERE at < ${before} AND ${unheld('"serverId"', batch)} AND ${delivered('calls')}
        AND seq <= ALL(SELECT seq FROM "CallCursor") AND NOT EXISTS (SELECT FROM counted WHERE counted.id = e.id)
      ORDER BY at LIMIT ${limit})`;
}

/** A payload that was tampered with stays, or erasing it would remove the proof. */
export async function eraseTrailPayloads(batch: Batch): Promise<number> {
  const { tx, before, limit } = batch;
  const events = await tx.$queryRaw<{ seq: bigint; hash: string }[]>`
    SELECT seq, hash FROM "TrailEvent"
    WHERE payload IS NOT NULL AND at < ${before} AND type <> ALL(${PERMANENT}) AND ${unheld('"serverId"', batch)}
      AND ${delivered('trail')} AND ${PAYLOAD_MATCHES}
    ORDER BY seq LIMIT ${limit}`;
  if (events.length > 0) await erasePayloads(tx, await signer(), events);
  return events.length;
}
