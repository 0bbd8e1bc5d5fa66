-- DropIndex
DROP INDEX "Finding_status_rank_openedAt_idx";

-- AlterTable
ALTER TABLE "PostureDay" ADD COLUMN     "listed" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "Sweep" (
    "slot" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Sweep_pkey" PRIMARY KEY ("slot")
);

-- CreateTable
CREATE TABLE "FindingTotal" (
    "serverId" TEXT NOT NULL,
    "suite" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "total" BIGINT NOT NULL,

    CONSTRAINT "FindingTotal_pkey" PRIMARY KEY ("serverId","suite","severity")
);

-- CreateTable
CREATE TABLE "SuiteTally" (
    "revisionId" TEXT NOT NULL,
    "suite" TEXT NOT NULL,
    "passed" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "open" INTEGER[],
    "oldest" TIMESTAMPTZ(3)[],

    CONSTRAINT "SuiteTally_pkey" PRIMARY KEY ("revisionId","suite")
);

-- CreateTable
CREATE TABLE "StaleTally" (
    "id" BIGSERIAL NOT NULL,
    "revisionId" TEXT NOT NULL,

    CONSTRAINT "StaleTally_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PostureSum" (
    "ownerId" TEXT NOT NULL,
    "day" DATE NOT NULL,
    "stage" TEXT NOT NULL,
    "listed" BOOLEAN NOT NULL,
    "servers" INTEGER NOT NULL,
    "covered" INTEGER NOT NULL,
    "passed" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "critical" INTEGER NOT NULL,
    "suites" JSONB NOT NULL,

    CONSTRAINT "PostureSum_pkey" PRIMARY KEY ("ownerId","day","stage","listed")
);

-- CreateIndex
CREATE INDEX "Sweep_finishedAt_idx" ON "Sweep"("finishedAt");

-- CreateIndex
CREATE INDEX "SuiteTally_suite_idx" ON "SuiteTally"("suite");

-- CreateIndex
CREATE INDEX "PostureSum_day_idx" ON "PostureSum"("day");

-- CreateIndex
CREATE INDEX "Finding_status_severity_suite_revisionId_dueAt_idx" ON "Finding"("status", "severity", "suite", "revisionId", "dueAt");

-- CreateIndex
CREATE INDEX "Finding_rank_openedAt_id_idx" ON "Finding"("rank", "openedAt" DESC, "id" DESC);

-- CreateIndex
CREATE INDEX "Finding_openedAt_id_idx" ON "Finding"("openedAt", "id");

-- CreateIndex
CREATE INDEX "Finding_dueAt_id_idx" ON "Finding"("dueAt", "id");

-- CreateIndex
CREATE INDEX "Repair_serverId_idx" ON "Repair"("serverId");

-- CreateIndex
CREATE INDEX "Repair_ownerId_idx" ON "Repair"("ownerId");

-- Whatever changes a finding or a counted result marks its revision, whichever code did it.
CREATE FUNCTION "mark_tally_stale"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "StaleTally" ("revisionId") SELECT DISTINCT "revisionId" FROM changed;
  RETURN NULL;
END $$;

CREATE TRIGGER "Finding_inserted" AFTER INSERT ON "Finding" REFERENCING NEW TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION "mark_tally_stale"();
CREATE TRIGGER "Finding_updated" AFTER UPDATE ON "Finding" REFERENCING NEW TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION "mark_tally_stale"();
CREATE TRIGGER "Finding_deleted" AFTER DELETE ON "Finding" REFERENCING OLD TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION "mark_tally_stale"();
CREATE TRIGGER "Result_inserted" AFTER INSERT ON "Result" REFERENCING NEW TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION "mark_tally_stale"();
CREATE TRIGGER "Result_updated" AFTER UPDATE ON "Result" REFERENCING NEW TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION "mark_tally_stale"();
CREATE TRIGGER "Result_deleted" AFTER DELETE ON "Result" REFERENCING OLD TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION "mark_tally_stale"();

INSERT INTO "StaleTally" ("revisionId") SELECT id FROM "Revision";

-- The trend so far, added up as `sumDay` does.
WITH shares AS (
  SELECT owner, d.* FROM "PostureDay" d, unnest(ARRAY[coalesce("ownerId", 'none'), 'all']) AS owner
), by_suite AS (
  SELECT owner, day, stage, key, jsonb_build_object('passed', sum((value -> 'passed')::int),
    'failed', sum((value -> 'failed')::int), 'critical', sum((value -> 'critical')::int)) AS counts
  FROM shares, jsonb_each(suites) GROUP BY 1, 2, 3, 4
)
INSERT INTO "PostureSum" ("ownerId", day, stage, listed, servers, covered, passed, failed, critical, suites)
SELECT owner, day, stage, false, servers, covered, passed, failed, critical, coalesce(suites, '{}')
FROM (
  SELECT owner, day, stage, count(*) AS servers, count(*) FILTER (WHERE covered) AS covered,
    sum(passed) AS passed, sum(failed) AS failed, sum(critical) AS critical
  FROM shares GROUP BY 1, 2, 3
) totals
LEFT JOIN (SELECT owner, day, stage, jsonb_object_agg(key, counts) AS suites FROM by_suite GROUP BY 1, 2, 3) suites
  USING (owner, day, stage);

-- Searching findings works without this index, only slower, so a server that lacks or forbids pg_trgm is no obstacle.
DO $$
BEGIN
  CREATE EXTENSION IF NOT EXISTS pg_trgm;
  CREATE INDEX "Finding_search" ON "Finding"
    USING gin ((message || chr(10) || coalesce(tool, '') || chr(10) || rule) gin_trgm_ops);
EXCEPTION WHEN OTHERS THEN
  RAISE NOTICE 'Findings get no search index: %', SQLERRM;
END $$;
