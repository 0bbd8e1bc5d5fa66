-- AlterTable
ALTER TABLE "Approval" ADD COLUMN     "traitsDigest" TEXT;

-- AlterTable
ALTER TABLE "Finding" ADD COLUMN     "comparison" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Revision" ADD COLUMN     "inspectionSummary" TEXT,
ADD COLUMN     "treeKnown" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "vendorSbomId" TEXT;

-- CreateTable
CREATE TABLE "Inspection" (
    "revisionId" TEXT NOT NULL,
    "snapshotDigest" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "body" BYTEA NOT NULL,
    "changedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Inspection_pkey" PRIMARY KEY ("revisionId","snapshotDigest")
);

-- CreateTable
CREATE TABLE "Traits" (
    "digest" TEXT NOT NULL,
    "body" BYTEA NOT NULL,

    CONSTRAINT "Traits_pkey" PRIMARY KEY ("digest")
);

-- CreateTable
CREATE TABLE "ContainedPackage" (
    "id" TEXT NOT NULL,
    "revisionId" TEXT NOT NULL,
    "ecosystem" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "relation" TEXT NOT NULL,

    CONSTRAINT "ContainedPackage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ImportedScan" (
    "id" SERIAL NOT NULL,
    "evidenceId" TEXT NOT NULL,
    "revisionId" TEXT NOT NULL,
    "rule" TEXT NOT NULL,
    "fingerprints" TEXT[],

    CONSTRAINT "ImportedScan_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "ContainedPackage_name_version_idx" ON "ContainedPackage"("name", "version");

-- CreateIndex
CREATE INDEX "ContainedPackage_revisionId_idx" ON "ContainedPackage"("revisionId");

-- CreateIndex
CREATE INDEX "ImportedScan_evidenceId_idx" ON "ImportedScan"("evidenceId");

-- CreateIndex
CREATE INDEX "ImportedScan_revisionId_rule_idx" ON "ImportedScan"("revisionId", "rule");

-- AddForeignKey
ALTER TABLE "Inspection" ADD CONSTRAINT "Inspection_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ContainedPackage" ADD CONSTRAINT "ContainedPackage_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
