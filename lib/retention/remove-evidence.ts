import { AUDITED_STAGES } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import { Prisma } from '@/lib/platform/db';
import { lockExpired, unheld, type Batch } from './batch';

// Each fragment is about the evidence `e` of the server `s`.

/** The approval in force, and those that a roll-back may still restore. */
function standingApprovals(): Prisma.Sql {
  return Prisma.sql`
    SELECT * FROM "Approval" WHERE "serverId" = s.id AND (id = s."approvalId" OR "expiresAt" > ${now()})`;
}

const OF_A_SNAPSHOT_IN_USE = Prisma.sql`coalesce(e."snapshotDigest" IN (
  SELECT n.digest FROM "Revision" v JOIN "Snapshot" n ON n.id = v."snapshotId" WHERE v.id IN (s."liveId", s."candidateId")
  UNION ALL
  SELECT unnest(a.lineage || n.digest) FROM "Approval" a JOIN "Snapshot" n ON n.id = a."snapshotId"
  WHERE a.id = s."approvalId"), FALSE)`;

const LATER = Prisma.sql`
  SELECT FROM "Evidence" l WHERE l."serverId" = e."serverId" AND l."createdAt" > e."createdAt" AND l."removedAt" IS NULL`;

/** Output of one title is a series: one revision's audits, or its matrices. */
function outputInUse(): Prisma.Sql {
  const laterInSeries = Prisma.sql`${LATER} AND l.kind = 'run' AND l.title = e.title`;
  return Prisma.sql`
    (e."snapshotDigest" IS NULL OR ${OF_A_SNAPSHOT_IN_USE}) AND NOT EXISTS (${laterInSeries})
    OR EXISTS (
      SELECT FROM (${standingApprovals()}) a JOIN "Snapshot" n ON n.id = a."snapshotId"
      WHERE e."snapshotDigest" = ANY(a.lineage || n.digest) AND e."createdAt" <= a."createdAt"
        AND NOT EXISTS (${laterInSeries} AND l."createdAt" <= a."createdAt" AND l."snapshotDigest" = e."snapshotDigest"))`;
}

/** A table takes the last accepted evidence that fits, so this one is spare only where a later one fits as well. */
const UPLOAD_IN_USE = Prisma.sql`
  e.status = 'accepted' AND EXISTS (
    SELECT FROM unnest(e.rows) AS wanted WHERE NOT EXISTS (
      ${LATER} AND l.status = 'accepted' AND wanted = ANY(l.rows) AND coalesce(l.calls, 0) >= coalesce(e.calls, 0)
        AND (l."snapshotDigest" = e."snapshotDigest" OR NOT ${OF_A_SNAPSHOT_IN_USE})))
  OR EXISTS (SELECT FROM "Revision" WHERE "serverId" = s.id AND "vendorSbomId" = e.id)
  OR EXISTS (
    SELECT FROM "ImportedScan" i WHERE i."evidenceId" = e.id AND i."revisionId" IN (s."liveId", s."candidateId")
      AND NOT EXISTS (
        SELECT FROM "ImportedScan" j JOIN "Evidence" l ON l.id = j."evidenceId"
        WHERE j."revisionId" = i."revisionId" AND j.rule = i.rule AND j.id > i.id AND l.status = 'accepted'))`;

/** The row stays, so that links to it lead somewhere and its hash can still be compared with a copy. */
async function removeContent(batch: Batch, ofKind: Prisma.Sql, inUse: Prisma.Sql): Promise<number> {
  const expired = Prisma.sql`
    SELECT e.id, e."serverId" FROM "Evidence" e JOIN "Server" s ON s.id = e."serverId"
    WHERE ${ofKind} AND e."removedAt" IS NULL AND e."createdAt" < ${batch.before} AND e.status <> 'pending'
      AND ${unheld('s.id', batch)}
      AND NOT (s.stage = ANY(${AUDITED_STAGES}) AND (
        ${inUse}
        OR EXISTS (SELECT FROM (${standingApprovals()}) a WHERE strpos(a.rows::text, e.id) > 0)
        OR EXISTS (
          SELECT FROM "StageRequest" WHERE "serverId" = s.id AND status = 'open' AND strpos(votes::text, e.id) > 0)))`;
  const where = { id: { in: await lockExpired(batch, expired) } };
  return (await batch.tx.evidence.updateMany({ where, data: { ciphertext: null, removedAt: now() } })).count;
}

export function removeRunOutput(batch: Batch): Promise<number> {
  return removeContent(batch, Prisma.sql`e.kind = 'run'`, outputInUse());
}

export function removeUploads(batch: Batch): Promise<number> {
  return removeContent(batch, Prisma.sql`e.kind <> 'run'`, UPLOAD_IN_USE);
}
