import { Prisma } from '@/lib/platform/db';
import { lockExpired, unheld, type Batch } from './batch';

async function removeSnapshots(batch: Batch): Promise<number> {
  const { tx } = batch;
  const unused = Prisma.sql`
    SELECT n.id, n."serverId" FROM "Snapshot" n
    WHERE n."createdAt" < ${batch.before} AND ${unheld('n."serverId"', batch)}
      AND NOT EXISTS (
        SELECT FROM "Revision" WHERE "serverId" = n."serverId" AND n.id IN ("snapshotId", "pinnedSnapshotId"))
      AND NOT EXISTS (
        SELECT FROM "Approval" WHERE "serverId" = n."serverId" AND ("snapshotId" = n.id OR n.digest = ANY(lineage)))
      AND NOT EXISTS (SELECT FROM "Rejection" WHERE "serverId" = n."serverId" AND "snapshotId" = n.id)
      AND NOT EXISTS (
        SELECT FROM "Revision" v JOIN "Run" r ON r."revisionId" = v.id
        WHERE v."serverId" = n."serverId" AND r."snapshotDigest" = n.digest)`;
  const ids = await lockExpired(batch, unused);
  await tx.$executeRaw`
    DELETE FROM "Inspection" i USING "Snapshot" n JOIN "Revision" v ON v."serverId" = n."serverId"
    WHERE n.id = ANY(${ids}::text[]) AND i."revisionId" = v.id AND i."snapshotDigest" = n.digest AND NOT EXISTS (
      SELECT FROM "Snapshot" WHERE "serverId" = n."serverId" AND digest = n.digest AND id <> ALL(${ids}::text[]))`;
  return (await tx.snapshot.deleteMany({ where: { id: { in: ids } } })).count;
}

/** They have no age and no server of their own: one goes once the last run that had it is folded. */
async function removeResultSets({ tx, limit }: Batch): Promise<number> {
  const unused = Prisma.sql`
    SELECT digest FROM "ResultSet" t WHERE NOT EXISTS (SELECT FROM "Run" WHERE "resultSetDigest" = t.digest)
      AND NOT EXISTS (SELECT FROM "Revision" WHERE "resultSetDigest" = t.digest)`;
  const digests = (await tx.$queryRaw<{ digest: string }[]>`${unused} LIMIT ${limit}`).map(({ digest }) => digest);
  if (digests.length === 0) return 0;
  // A run that has found its set stored refers to it only later in its transaction, so those in hand must end first.
  await tx.$executeRaw`SET LOCAL lock_timeout = '2s'`;
  await tx.$executeRaw`LOCK TABLE "ResultSet" IN SHARE ROW EXCLUSIVE MODE`;
  await tx.$executeRaw`SET LOCAL lock_timeout TO DEFAULT`;
  return tx.$executeRaw`DELETE FROM "ResultSet" WHERE digest IN (${unused} AND digest = ANY(${digests}))`;
}

export async function removeUnused(batch: Batch): Promise<number> {
  return (await removeSnapshots(batch)) || removeResultSets(batch);
}
