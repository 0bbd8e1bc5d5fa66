-- AlterTable
ALTER TABLE "Approval" ADD COLUMN     "admits" JSONB;

-- AlterTable
ALTER TABLE "User" ADD COLUMN     "groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "tenant" TEXT;

-- CreateTable
CREATE TABLE "Workload" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "ownerId" TEXT,
    "groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "tenant" TEXT,
    "synthetic" BOOLEAN NOT NULL DEFAULT false,
    "disabledAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Workload_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "GatewayToken" (
    "id" TEXT NOT NULL,
    "userId" TEXT,
    "workloadId" TEXT,
    "name" TEXT NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "prefix" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "lastUsedAt" TIMESTAMPTZ(3),

    CONSTRAINT "GatewayToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SyntheticPass" (
    "taskId" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,

    CONSTRAINT "SyntheticPass_pkey" PRIMARY KEY ("taskId","serverId")
);

-- CreateTable
CREATE TABLE "GatewayProcess" (
    "id" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "GatewayProcess_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "OutsideGateway" (
    "serverId" TEXT NOT NULL,
    "name" TEXT,
    "recordedByName" TEXT,
    "seenAs" TEXT,
    "seenAt" TIMESTAMPTZ(3),

    CONSTRAINT "OutsideGateway_pkey" PRIMARY KEY ("serverId")
);

-- CreateIndex
CREATE UNIQUE INDEX "Workload_name_key" ON "Workload"("name");

-- CreateIndex
CREATE UNIQUE INDEX "GatewayToken_tokenHash_key" ON "GatewayToken"("tokenHash");

-- CreateIndex
CREATE INDEX "GatewayToken_userId_idx" ON "GatewayToken"("userId");

-- CreateIndex
CREATE INDEX "GatewayToken_workloadId_idx" ON "GatewayToken"("workloadId");

-- AddForeignKey
ALTER TABLE "Workload" ADD CONSTRAINT "Workload_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "GatewayToken" ADD CONSTRAINT "GatewayToken_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "GatewayToken" ADD CONSTRAINT "GatewayToken_workloadId_fkey" FOREIGN KEY ("workloadId") REFERENCES "Workload"("id") ON DELETE SET NULL ON UPDATE CASCADE;
