-- CreateTable
CREATE TABLE "GatewayRuleSet" (
    "serverId" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "body" TEXT NOT NULL,
    "authorName" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "GatewayRuleSet_pkey" PRIMARY KEY ("serverId","version")
);

-- CreateTable
CREATE TABLE "GatewayCounter" (
    "subject" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,
    "used" DECIMAL(30,6) NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "keepUntil" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "GatewayCounter_pkey" PRIMARY KEY ("subject","name","serverId")
);

-- CreateTable
CREATE TABLE "HeldCall" (
    "id" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,
    "approvalId" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "personId" TEXT,
    "synthetic" BOOLEAN NOT NULL,
    "tool" TEXT NOT NULL,
    "payloadHash" TEXT NOT NULL,
    "facts" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'waiting',
    "decidedByName" TEXT,
    "decisionNote" TEXT NOT NULL DEFAULT '',
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "HeldCall_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "HeldPayload" (
    "heldCallId" TEXT NOT NULL,
    "ciphertext" BYTEA NOT NULL,

    CONSTRAINT "HeldPayload_pkey" PRIMARY KEY ("heldCallId")
);

-- CreateIndex
CREATE INDEX "HeldCall_subject_expiresAt_idx" ON "HeldCall"("subject", "expiresAt");

-- CreateIndex
CREATE INDEX "HeldCall_status_expiresAt_idx" ON "HeldCall"("status", "expiresAt");

-- AddForeignKey
ALTER TABLE "HeldPayload" ADD CONSTRAINT "HeldPayload_heldCallId_fkey" FOREIGN KEY ("heldCallId") REFERENCES "HeldCall"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Settles a batch of gateway calls against their callers' limits. lib/gateway/limits/ledger.ts describes the entries.
CREATE FUNCTION gateway_settle(entries jsonb, moment timestamptz) RETURNS SETOF jsonb LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  entry jsonb;
  who text;
  place text;
  verdict jsonb;
  charges jsonb;
BEGIN
  -- Within moments the call's own event is flushed, and takes this along.
  PERFORM set_config('synchronous_commit', 'off', true);
  -- In one order, so that two batches cannot deadlock.
  PERFORM pg_advisory_xact_lock(31403, key)
  FROM (SELECT DISTINCT hashtext(e->>'subject') AS key FROM jsonb_array_elements(entries) e ORDER BY 1) keys;

  FOR entry IN SELECT * FROM jsonb_array_elements(entries) LOOP
    who := entry->>'subject';
    place := entry->>'serverId';

    SELECT jsonb_build_object('read', jsonb_build_object('serverId', "serverId", 'what', name)) INTO verdict
    FROM "GatewayCounter"
    WHERE subject = who AND name IN ('private-data', 'untrusted-content') AND "serverId" <> place
      AND "startedAt" > moment - make_interval(secs => (entry->>'unlessReadWithin')::int)
    ORDER BY "startedAt" DESC LIMIT 1;

    IF verdict IS NULL THEN
      WITH standing AS (
        SELECT c.*, k.name IS NOT NULL AS running, coalesce(k.used, 0) + c.amount AS total,
          coalesce(k."startedAt", moment) AS since
        FROM jsonb_to_recordset(entry->'charges') c(name text, amount numeric, max numeric, seconds int, opens text)
        LEFT JOIN "GatewayCounter" k ON k.subject = who AND k.name = c.name AND k."serverId" = place
          AND k."startedAt" > moment - make_interval(secs => c.seconds)
      )
      SELECT jsonb_agg(s) INTO charges FROM standing s
      WHERE NOT EXISTS (SELECT FROM standing o WHERE o.name = s.opens AND o.running);

      SELECT jsonb_build_object('over', jsonb_build_object(
        'name', name, 'seconds', ceil(extract(epoch FROM since - moment) + seconds))) INTO verdict
      FROM jsonb_to_recordset(charges) c(name text, total numeric, max numeric, since timestamptz, seconds int)
      WHERE total > max LIMIT 1;
    END IF;

    IF verdict IS NULL THEN
      INSERT INTO "GatewayCounter" AS k (subject, name, "serverId", used, "startedAt", "keepUntil")
      SELECT who, name, place, total, since, since + make_interval(secs => seconds)
      FROM jsonb_to_recordset(charges) c(name text, total numeric, since timestamptz, seconds int)
      UNION ALL
      SELECT who, what, place, 0, moment, moment + interval '2 days' FROM jsonb_array_elements_text(entry->'reads') what
      ON CONFLICT (subject, name, "serverId") DO UPDATE
      SET used = excluded.used, "startedAt" = greatest(k."startedAt", excluded."startedAt"),
        "keepUntil" = excluded."keepUntil";
    END IF;
    RETURN NEXT coalesce(verdict, '{}');
  END LOOP;
END $$;
