-- CreateTable
CREATE TABLE "Rejection" (
    "id" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "revisionId" TEXT NOT NULL,
    "snapshotId" TEXT,
    "decidedByName" TEXT NOT NULL,
    "reason" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Rejection_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DecisionState" (
    "id" TEXT NOT NULL,
    "body" BYTEA NOT NULL,

    CONSTRAINT "DecisionState_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Rejection_serverId_idx" ON "Rejection"("serverId");

-- Earlier rejections. One of a whole server left an event, and closed any open request in the same transaction.
WITH of_requests AS (
  SELECT q.*, (
    SELECT min(e.at) FROM "TrailEvent" e
    WHERE e."serverId" = q."serverId" AND e.type = 'request.closed' AND e.at >= q."decidedAt") AS "closedAt"
  FROM "StageRequest" q WHERE q.status = 'rejected'
), of_servers AS (
  SELECT "serverId", "actorName", at FROM "TrailEvent" WHERE type = 'server.rejected'
), earlier AS (
  SELECT coalesce(q.id, gen_random_uuid()::text) AS id, coalesce(q."serverId", e."serverId") AS "serverId",
    CASE WHEN e.at IS NULL THEN q."revisionId" END AS "candidateId",
    coalesce(q."decidedByName", e."actorName", 'Gatehouse') AS name, q."decisionNote" AS reason,
    coalesce(q."decidedAt", e.at, q."createdAt") AS at
  FROM of_requests q FULL JOIN of_servers e ON e."serverId" = q."serverId" AND e.at = q."closedAt"
)
INSERT INTO "Rejection" (id, "serverId", scope, "revisionId", "decidedByName", reason, "createdAt")
SELECT r.id, s.id, CASE WHEN r."candidateId" IS NULL THEN 'server' ELSE 'candidate' END,
  coalesce(
    r."candidateId",
    (SELECT a."revisionId" FROM "Approval" a WHERE a."serverId" = s.id AND a."createdAt" <= r.at ORDER BY a."createdAt" DESC LIMIT 1),
    (SELECT v.id FROM "Revision" v WHERE v."serverId" = s.id ORDER BY v.number LIMIT 1)),
  r.name, r.reason, r.at
FROM earlier r JOIN "Server" s ON s.id = r."serverId";

-- Each had the snapshot that its revision's last audit saw. Retention folds that audit away, so it is noted now.
UPDATE "Rejection" r SET "snapshotId" = (
  SELECT n.id FROM "Snapshot" n
  WHERE n."serverId" = r."serverId" AND n."createdAt" <= r."createdAt" AND n.digest = (
    SELECT "snapshotDigest" FROM "Run"
    WHERE "revisionId" = r."revisionId" AND "finishedAt" <= r."createdAt" AND "snapshotDigest" IS NOT NULL
    ORDER BY "finishedAt" DESC LIMIT 1)
  ORDER BY n."createdAt" DESC LIMIT 1);
