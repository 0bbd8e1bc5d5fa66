-- AlterTable
ALTER TABLE "Snapshot" ADD COLUMN     "toolNames" TEXT;

-- Search works without these indexes, only slower, so a server that lacks or forbids pg_trgm is no obstacle.
DO $$
BEGIN
  CREATE EXTENSION IF NOT EXISTS pg_trgm;
  CREATE INDEX "Snapshot_search" ON "Snapshot" USING gin ((lower("toolNames")) gin_trgm_ops);
  CREATE INDEX "ContainedPackage_search" ON "ContainedPackage" USING gin ((lower(name)) gin_trgm_ops);
EXCEPTION WHEN OTHERS THEN
  RAISE NOTICE 'Tools and packages get no search index: %', SQLERRM;
END $$;
