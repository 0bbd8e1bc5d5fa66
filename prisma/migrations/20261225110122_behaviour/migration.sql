-- AlterTable
ALTER TABLE "Approval" ADD COLUMN     "footprint" TEXT;

-- AlterTable
ALTER TABLE "Revision" ADD COLUMN     "behaviourProblem" TEXT,
ADD COLUMN     "behaviourSummary" TEXT,
ADD COLUMN     "listingNetwork" JSONB,
ADD COLUMN     "programs" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "Behaviour" (
    "revisionId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "reuseUntil" TIMESTAMPTZ(3) NOT NULL,
    "body" BYTEA NOT NULL,

    CONSTRAINT "Behaviour_pkey" PRIMARY KEY ("revisionId")
);

-- CreateTable
CREATE TABLE "TestSetup" (
    "revisionId" TEXT NOT NULL,
    "body" BYTEA NOT NULL,

    CONSTRAINT "TestSetup_pkey" PRIMARY KEY ("revisionId")
);

-- AddForeignKey
ALTER TABLE "Behaviour" ADD CONSTRAINT "Behaviour_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TestSetup" ADD CONSTRAINT "TestSetup_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
