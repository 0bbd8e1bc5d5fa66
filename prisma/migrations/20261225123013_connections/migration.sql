-- AlterTable
ALTER TABLE "Revision" ADD COLUMN     "accessPermits" JSONB,
ADD COLUMN     "accessSummary" TEXT;

-- AlterTable
ALTER TABLE "Server" ADD COLUMN     "accessSetup" TEXT;

-- CreateTable
CREATE TABLE "Connection" (
    "id" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "userId" TEXT,
    "origin" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL DEFAULT '',
    "tenant" TEXT NOT NULL DEFAULT '',
    "method" TEXT NOT NULL,
    "issuer" TEXT,
    "clientId" TEXT,
    "scopes" TEXT[],
    "ciphertext" BYTEA NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'connected',
    "problem" TEXT,
    "connectedByName" TEXT NOT NULL,
    "connectedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Connection_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignInAttempt" (
    "stateHash" TEXT NOT NULL,
    "sessionId" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,
    "ciphertext" BYTEA,
    "problem" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SignInAttempt_pkey" PRIMARY KEY ("stateHash")
);

-- CreateTable
CREATE TABLE "AccessProbe" (
    "revisionId" TEXT NOT NULL,
    "body" BYTEA NOT NULL,

    CONSTRAINT "AccessProbe_pkey" PRIMARY KEY ("revisionId")
);

-- CreateIndex
CREATE INDEX "Connection_serverId_purpose_userId_idx" ON "Connection"("serverId", "purpose", "userId");

-- CreateIndex
CREATE INDEX "Connection_state_idx" ON "Connection"("state");

-- AddForeignKey
ALTER TABLE "Connection" ADD CONSTRAINT "Connection_serverId_fkey" FOREIGN KEY ("serverId") REFERENCES "Server"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Connection" ADD CONSTRAINT "Connection_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AccessProbe" ADD CONSTRAINT "AccessProbe_revisionId_fkey" FOREIGN KEY ("revisionId") REFERENCES "Revision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
