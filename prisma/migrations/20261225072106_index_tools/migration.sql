-- CreateTable
CREATE TABLE "CapabilityCorrection" (
    "serverId" TEXT NOT NULL,
    "definitionDigest" TEXT NOT NULL,
    "capabilities" TEXT[],
    "reason" TEXT NOT NULL,
    "reviewerName" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "CapabilityCorrection_pkey" PRIMARY KEY ("serverId","definitionDigest")
);

-- CreateTable
CREATE TABLE "FiledTools" (
    "serverId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "stage" TEXT NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "tools" TEXT NOT NULL,

    CONSTRAINT "FiledTools_pkey" PRIMARY KEY ("serverId","key")
);

-- CreateTable
CREATE TABLE "NameSpelling" (
    "spelling" TEXT NOT NULL,
    "key" TEXT NOT NULL,

    CONSTRAINT "NameSpelling_pkey" PRIMARY KEY ("spelling","key")
);

-- CreateIndex
CREATE INDEX "FiledTools_stage_key_since_serverId_idx" ON "FiledTools"("stage", "key", "since", "serverId");

-- AddForeignKey
ALTER TABLE "CapabilityCorrection" ADD CONSTRAINT "CapabilityCorrection_serverId_fkey" FOREIGN KEY ("serverId") REFERENCES "Server"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FiledTools" ADD CONSTRAINT "FiledTools_serverId_fkey" FOREIGN KEY ("serverId") REFERENCES "Server"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
