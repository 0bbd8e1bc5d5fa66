-- CreateTable
CREATE TABLE "CallEvent" (
    "id" TEXT NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "kind" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "sourceEventId" TEXT,
    "traceId" TEXT,
    "spanId" TEXT,
    "sessionId" TEXT,
    "serverId" TEXT,
    "actor" TEXT,
    "workload" TEXT,
    "tenant" TEXT,
    "tokenId" TEXT,
    "credential" TEXT,
    "synthetic" BOOLEAN NOT NULL,
    "method" TEXT,
    "tool" TEXT,
    "resource" TEXT,
    "destination" TEXT,
    "scope" TEXT,
    "schemaHash" TEXT,
    "policyVersion" TEXT,
    "approvalId" TEXT,
    "heldCallId" TEXT,
    "payloadHash" TEXT,
    "outcome" TEXT NOT NULL,
    "control" TEXT,
    "errorClass" TEXT,
    "requestBytes" INTEGER,
    "responseBytes" INTEGER,
    "records" INTEGER,
    "redaction" TEXT,
    "durationMs" INTEGER,

    CONSTRAINT "CallEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CallSource" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "mapping" TEXT NOT NULL,
    "silenceMinutes" INTEGER,
    "lastBatchAt" TIMESTAMPTZ(3),
    "silent" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "CallSource_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LoggingMark" (
    "traceId" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,
    "snapshotDigest" TEXT,
    "loggingDigest" TEXT NOT NULL,
    "createdByName" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "source" TEXT,
    "verifiedAt" TIMESTAMPTZ(3),

    CONSTRAINT "LoggingMark_pkey" PRIMARY KEY ("traceId")
);

-- CreateTable
CREATE TABLE "CallTally" (
    "serverId" TEXT NOT NULL,
    "hour" TIMESTAMPTZ(3) NOT NULL,
    "signal" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "tool" TEXT,
    "detail" TEXT,
    "caller" TEXT,
    "count" INTEGER NOT NULL,
    "lastAt" TIMESTAMPTZ(3) NOT NULL,
    "traceId" TEXT,

    CONSTRAINT "CallTally_pkey" PRIMARY KEY ("serverId","hour","signal","key")
);

-- CreateTable
CREATE TABLE "CallCursor" (
    "name" TEXT NOT NULL,
    "seq" BIGINT NOT NULL,

    CONSTRAINT "CallCursor_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "TelemetryDue" (
    "serverId" TEXT NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "TelemetryDue_pkey" PRIMARY KEY ("serverId")
);

-- CreateIndex
CREATE INDEX "CallEvent_seq_idx" ON "CallEvent"("seq");

-- CreateIndex
CREATE INDEX "CallEvent_at_idx" ON "CallEvent"("at");

-- CreateIndex
CREATE INDEX "CallEvent_serverId_at_idx" ON "CallEvent"("serverId", "at");

-- CreateIndex
CREATE INDEX "CallEvent_traceId_idx" ON "CallEvent"("traceId");

-- CreateIndex
CREATE INDEX "CallEvent_sessionId_idx" ON "CallEvent"("sessionId");

-- CreateIndex
CREATE UNIQUE INDEX "CallSource_name_key" ON "CallSource"("name");

-- CreateIndex
CREATE INDEX "LoggingMark_serverId_createdAt_idx" ON "LoggingMark"("serverId", "createdAt");

-- CreateIndex
CREATE INDEX "CallTally_hour_idx" ON "CallTally"("hour");

-- CreateIndex
CREATE INDEX "TelemetryDue_dueAt_idx" ON "TelemetryDue"("dueAt");
