// Channels and streams are each served by one worker at a time, which holds a lease on the row.
import { randomUUID } from 'node:crypto';
import { after, now } from '@/lib/platform/clock';
import { db, Prisma } from '@/lib/platform/db';
import { SEND_TIMEOUT_MS } from './send/parcel';

export interface Lease {
  id: string;
  leaseId: string;
}

export const UNLEASED = { leaseId: null, leasedUntil: null };

/** A lease is renewed before each request. It runs out when a worker dies, and another takes over. */
export const leaseEnd = (): Date => after(now(), 2 * SEND_TIMEOUT_MS);

/** Takes the lease of every enabled row `t` that has work, is not resting and has no other worker. */
export function claimLeases(table: 'AlertChannel' | 'Stream', hasWork: Prisma.Sql): Promise<Lease[]> {
  const rows = Prisma.raw(`"${table}"`);
  return db().$queryRaw`
    UPDATE ${rows} SET "leaseId" = ${randomUUID()}, "leasedUntil" = ${leaseEnd()}
    WHERE id IN (
      SELECT t.id FROM ${rows} t
      WHERE t.enabled AND coalesce(t."leasedUntil" <= ${now()}, TRUE) AND coalesce(t."restsUntil" <= ${now()}, TRUE)
        AND (${hasWork})
      FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING id, "leaseId"`;
}
