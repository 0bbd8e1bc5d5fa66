-- AlterTable
ALTER TABLE "Evidence" ADD COLUMN     "removedAt" TIMESTAMPTZ(3),
ALTER COLUMN "ciphertext" DROP NOT NULL;

-- CreateTable
CREATE TABLE "RunDay" (
    "id" TEXT NOT NULL,
    "revisionId" TEXT NOT NULL,
    "day" DATE NOT NULL,
    "complete" INTEGER NOT NULL,
    "incomplete" INTEGER NOT NULL,
    "superseded" INTEGER NOT NULL,
    "failing" INTEGER NOT NULL,
    "problem" TEXT,

    CONSTRAINT "RunDay_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SigningKey" (
    "id" INTEGER NOT NULL,
    "ciphertext" BYTEA NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SigningKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TrailCheckpoint" (
    "id" BIGSERIAL NOT NULL,
    "seq" BIGINT NOT NULL,
    "hash" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "resumed" BOOLEAN NOT NULL,
    "key" TEXT NOT NULL,
    "signature" TEXT NOT NULL,

    CONSTRAINT "TrailCheckpoint_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TrailErasure" (
    "id" TEXT NOT NULL,
    "firstSeq" BIGINT NOT NULL,
    "lastSeq" BIGINT NOT NULL,
    "ranges" TEXT NOT NULL,
    "signature" TEXT NOT NULL,

    CONSTRAINT "TrailErasure_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Stream" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "enabled" BOOLEAN NOT NULL DEFAULT true,
    "target" TEXT NOT NULL,
    "ciphertext" BYTEA NOT NULL,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "failingSince" TIMESTAMPTZ(3),
    "restsUntil" TIMESTAMPTZ(3),
    "problem" TEXT,
    "rejected" INTEGER NOT NULL DEFAULT 0,
    "leaseId" TEXT,
    "leasedUntil" TIMESTAMPTZ(3),
    "deliveredAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Stream_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StreamCursor" (
    "streamId" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "seq" BIGINT NOT NULL,
    "rejectedAfter" BIGINT,

    CONSTRAINT "StreamCursor_pkey" PRIMARY KEY ("streamId","source")
);

-- CreateTable
CREATE TABLE "LegalHold" (
    "id" TEXT NOT NULL,
    "serverId" TEXT,
    "reason" TEXT NOT NULL,
    "placedByName" TEXT NOT NULL,
    "placedAt" TIMESTAMPTZ(3) NOT NULL,
    "releasedByName" TEXT,
    "releaseReason" TEXT,
    "releasedAt" TIMESTAMPTZ(3),

    CONSTRAINT "LegalHold_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "RunDay_revisionId_day_key" ON "RunDay"("revisionId", "day");

-- CreateIndex
CREATE INDEX "TrailCheckpoint_seq_idx" ON "TrailCheckpoint"("seq");

-- CreateIndex
CREATE INDEX "TrailErasure_lastSeq_idx" ON "TrailErasure"("lastSeq");

-- CreateIndex
CREATE UNIQUE INDEX "Stream_name_key" ON "Stream"("name");

-- CreateIndex
CREATE INDEX "Run_createdAt_idx" ON "Run"("createdAt");

-- CreateIndex
CREATE INDEX "Run_resultSetDigest_idx" ON "Run"("resultSetDigest");

-- AddForeignKey
ALTER TABLE "RunDay" ADD CONSTRAINT "RunDay_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StreamCursor" ADD CONSTRAINT "StreamCursor_streamId_fkey" FOREIGN KEY ("streamId") REFERENCES "Stream"("id") ON DELETE CASCADE ON UPDATE CASCADE;
