import { now } from '@/lib/platform/clock';
import { Prisma } from '@/lib/platform/db';

/** A statement that has servers judged in the next sweep, also those that were due later. `rows` has a `serverId`. */
export function markDue(rows: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO "TelemetryDue" ("serverId", "dueAt")
    SELECT DISTINCT "serverId", ${now()}::timestamptz FROM ${rows} ORDER BY 1
    ON CONFLICT ("serverId") DO UPDATE SET "dueAt" = least("TelemetryDue"."dueAt", excluded."dueAt")`;
}
