-- AlterTable
ALTER TABLE "Server" ADD COLUMN     "listed" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "Registry" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "ciphertext" BYTEA,
    "include" TEXT[],
    "exclude" TEXT[],
    "ownerId" TEXT,
    "enabled" BOOLEAN NOT NULL DEFAULT true,
    "dueAfter" TIMESTAMPTZ(3),
    "claim" TEXT,
    "claimedUntil" TIMESTAMPTZ(3),
    "lastReadAt" TIMESTAMPTZ(3),
    "problem" TEXT,
    "lastGoodAt" TIMESTAMPTZ(3),
    "counts" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Registry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RegistryEntry" (
    "id" TEXT NOT NULL,
    "registryId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "target" TEXT,
    "identity" TEXT,
    "serverId" TEXT,
    "problem" TEXT,

    CONSTRAINT "RegistryEntry_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Registry_name_key" ON "Registry"("name");

-- CreateIndex
CREATE INDEX "RegistryEntry_serverId_idx" ON "RegistryEntry"("serverId");

-- CreateIndex
CREATE UNIQUE INDEX "RegistryEntry_registryId_key_key" ON "RegistryEntry"("registryId", "key");

-- AddForeignKey
ALTER TABLE "RegistryEntry" ADD CONSTRAINT "RegistryEntry_registryId_fkey" FOREIGN KEY ("registryId") REFERENCES "Registry"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RegistryEntry" ADD CONSTRAINT "RegistryEntry_serverId_fkey" FOREIGN KEY ("serverId") REFERENCES "Server"("id") ON DELETE SET NULL ON UPDATE CASCADE;
