-- CreateTable
CREATE TABLE "TaskFile" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,
    "gatewayName" TEXT,
    "gatewayUrl" TEXT,
    "tokenCiphertext" BYTEA,
    "authorName" TEXT NOT NULL,
    "savedAt" TIMESTAMPTZ(3) NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "claimedUntil" TIMESTAMPTZ(3),

    CONSTRAINT "TaskFile_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SyntheticTask" (
    "fileId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "serverIds" TEXT[],
    "controls" TEXT[],
    "asksModel" BOOLEAN NOT NULL,
    "failures" TEXT NOT NULL DEFAULT '[]',
    "lastRunId" TEXT,
    "verdict" TEXT,
    "verdictAt" TIMESTAMPTZ(3),

    CONSTRAINT "SyntheticTask_pkey" PRIMARY KEY ("fileId","name")
);

-- CreateTable
CREATE TABLE "TaskRun" (
    "id" TEXT NOT NULL,
    "fileId" TEXT NOT NULL,
    "task" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "record" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "TaskRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Decoy" (
    "kind" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,

    CONSTRAINT "Decoy_pkey" PRIMARY KEY ("kind")
);

-- CreateIndex
CREATE UNIQUE INDEX "TaskFile_name_key" ON "TaskFile"("name");

-- CreateIndex
CREATE INDEX "TaskRun_fileId_task_id_idx" ON "TaskRun"("fileId", "task", "id");

-- CreateIndex
CREATE INDEX "TaskRun_startedAt_idx" ON "TaskRun"("startedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Decoy_serverId_key" ON "Decoy"("serverId");

-- AddForeignKey
ALTER TABLE "SyntheticTask" ADD CONSTRAINT "SyntheticTask_fileId_fkey" FOREIGN KEY ("fileId") REFERENCES "TaskFile"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TaskRun" ADD CONSTRAINT "TaskRun_fileId_fkey" FOREIGN KEY ("fileId") REFERENCES "TaskFile"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Decoy" ADD CONSTRAINT "Decoy_serverId_fkey" FOREIGN KEY ("serverId") REFERENCES "Server"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
