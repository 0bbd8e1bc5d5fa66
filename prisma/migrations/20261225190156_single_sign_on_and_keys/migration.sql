-- AlterTable
ALTER TABLE "User" ADD COLUMN     "breakGlassUntil" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "Identity" (
    "userId" TEXT NOT NULL,
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "groups" TEXT[],

    CONSTRAINT "Identity_pkey" PRIMARY KEY ("userId")
);

-- CreateTable
CREATE TABLE "LastingSecret" (
    "purpose" TEXT NOT NULL,
    "ciphertext" BYTEA NOT NULL,

    CONSTRAINT "LastingSecret_pkey" PRIMARY KEY ("purpose")
);

-- CreateIndex
CREATE UNIQUE INDEX "Identity_issuer_subject_key" ON "Identity"("issuer", "subject");

-- AddForeignKey
ALTER TABLE "Identity" ADD CONSTRAINT "Identity_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
