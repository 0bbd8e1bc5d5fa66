import { createHash } from 'node:crypto';
import { RULES } from '@/lib/audit/suites/registry';
import { now } from '@/lib/platform/clock';
import { db, Prisma } from '@/lib/platform/db';
import { recordToday } from '@/lib/posture/history';

const OWNERS = 200;

/** A number below `range` that looks random, and is the same in every run. */
const pick = (seed: string, range: number): Prisma.Sql =>
  Prisma.raw(`(abs(hashtext(${seed})::bigint) % ${range})::int`);
const idOf = (table: string, n = 'n'): Prisma.Sql => Prisma.raw(`md5('${table}' || ${n})::uuid::text`);

/** Copies the rows of the one real server, once for each number `n`, with these columns changed. */
function copy(table: string, times: number, changes: Record<string, Prisma.Sql>, where = Prisma.sql`TRUE`): Prisma.Sql {
  const pairs = Prisma.join(Object.entries(changes).map(([column, value]) => Prisma.sql`${column}::text, ${value}`));
  const name = Prisma.raw(`"${table}"`);
  return Prisma.sql`INSERT INTO ${name} SELECT copied.* FROM ${name} t, generate_series(1, ${times}::int) n,
    jsonb_populate_record(t, jsonb_build_object(${pairs})) copied WHERE ${where}`;
}

async function copyServers(count: number): Promise<void> {
  const [id, serverId, revisionId, snapshotId] = [Prisma.sql`t.id`, idOf('s'), idOf('r'), idOf('p')];
  const stage = Prisma.sql`(ARRAY['sandbox', 'pilot', 'limited-production', 'production'])[n % 4 + 1]`;
  const none = Prisma.sql`NULL`;
  const name = Prisma.sql`left(md5(n::text), 8) || '-' || (ARRAY['wiki', 'billing', 'tickets'])[n % 3 + 1] || n`;
  for (const statement of [
    copy(
      'User',
      OWNERS,
      { id: idOf('u'), email: Prisma.sql`n || '@example.test'`, name: Prisma.sql`'Owner ' || n` },
      Prisma.sql`t.role = 'owner'`,
    ),
    copy('Server', count, {
      id: serverId,
      name,
      stage,
      ownerId: idOf('u', `(n / 4 % ${OWNERS} + 1)`),
      liveId: none,
      approvalId: none,
    }),
    copy('Snapshot', count, { id: snapshotId, serverId }),
    copy('Revision', count, { id: revisionId, serverId, snapshotId }),
    copy('Approval', count, { id: idOf('a'), serverId, revisionId, snapshotId, stage }),
    copy('Result', count, { revisionId }),
    copy('Run', count, { id: idOf('run', 'n || t.id'), revisionId, slot: id }),
    Prisma.sql`UPDATE "Server" SET "liveId" = ${revisionId}, "approvalId" = ${idOf('a')}
      FROM generate_series(1, ${count}::int) n WHERE id = ${serverId}`,
  ]) {
    await db().$executeRaw(statement);
  }
}

/** Half are unresolved. The rest were repaired at some time in the last year. */
async function addFindings(servers: number, count: number): Promise<void> {
  const applying = await db().result.groupBy({ by: ['rule', 'suite'], where: { outcome: { in: ['pass', 'fail'] } } });
  const titles = applying.map(({ rule }) => RULES.find(({ id }) => id === rule)?.doc.title ?? rule);
  const evidence = JSON.stringify({ facts: { Seen: createHash('shake256', { outputLength: 150 }).digest('hex') } });
  await db().$executeRaw`
    INSERT INTO "Finding" (id, "serverId", "revisionId", fingerprint, rule, "ruleVersion", suite, subject, severity, rank,
      confidence, status, tool, message, evidence, "evidenceDigest", "firstSeenAt", "openedAt", "dueAt", "resolvedAt", resolution)
    SELECT ${idOf('f')}, ${idOf('s', 'server')}, ${idOf('r', 'server')}, md5(n::text), (${applying.map(({ rule }) => rule)}::text[])[rule], 1,
      (${applying.map(({ suite }) => suite)}::text[])[rule], n, (ARRAY['critical', 'high', 'medium', 'low', 'info'])[rank + 1], rank,
      'high', status, 'tool_' || n % 20, (${titles}::text[])[rule] || ' in the description of tool_' || n % 20, ${evidence},
      md5(n::text), opened, opened, opened + interval '30 days',
      CASE WHEN status = 'resolved' THEN opened + interval '20 hours' END, CASE WHEN status = 'resolved' THEN 'repaired' END
    FROM (
      SELECT n, ${pick("'s' || n", servers)} + 1 AS server, ${pick("'r' || n", applying.length)} + 1 AS rule,
        width_bucket(${pick("'v' || n", 100)}, ARRAY[1, 10, 30, 60]) AS rank,
        (ARRAY['open', 'acknowledged', 'accepted', 'false-positive', 'resolved'])[width_bucket(${pick("'t' || n", 100)}, ARRAY[0, 35, 44, 47, 50])] AS status,
        ${now()}::timestamptz - interval '1 day' - ${pick("'o' || n", 364 * 1440)} * interval '1 minute' AS opened
      FROM generate_series(1, ${count}::int) n ORDER BY opened
    ) drawn`;
  await db().$executeRaw`
    INSERT INTO "Repair" (id, "findingId", "serverId", suite, severity, stage, "ownerId", "openedAt", "repairedAt")
    SELECT f.id, f.id, s.id, f.suite, f.severity, s.stage, s."ownerId", f."openedAt", f."resolvedAt"
    FROM "Finding" f JOIN "Server" s ON s.id = f."serverId" WHERE f.status = 'resolved' ORDER BY f."resolvedAt"`;
  await db().$executeRaw`
    INSERT INTO "FindingTotal" SELECT "serverId", suite, severity, count(*) FROM "Finding" GROUP BY 1, 2, 3
    ON CONFLICT DO NOTHING`;
  await db().$executeRaw`
    UPDATE "Result" SET outcome = 'fail' WHERE ("revisionId", rule) IN (
      SELECT "revisionId", rule FROM "Finding" WHERE status <> 'resolved' AND rank <= 2)`;
}

/** Every past day is a copy of today. */
async function addTrend(days: number): Promise<void> {
  await recordToday();
  await db().$executeRaw`
    INSERT INTO "PostureDay" (day, "serverId", stage, "ownerId", listed, covered, passed, failed, critical, suites)
    SELECT day - n, "serverId", stage, "ownerId", listed, covered, passed, failed, critical, suites
    FROM generate_series(${days}::int, 1, -1) n, "PostureDay" ORDER BY n DESC`;
  await db().$executeRaw`
    INSERT INTO "PostureSum" (day, "ownerId", stage, listed, servers, covered, passed, failed, critical, suites)
    SELECT day - n, "ownerId", stage, listed, servers, covered, passed, failed, critical, suites
    FROM generate_series(${days}::int, 1, -1) n, "PostureSum" ORDER BY n DESC`;
}

/** Makes a large installation of one that has a single audited and approved server. */
export async function seedRecords(servers: number, findings: number, days: number): Promise<void> {
  await copyServers(servers);
  await db().$executeRaw`ANALYZE`;
  await addFindings(servers, findings);
  await db().$executeRaw`ANALYZE`;
  await addTrend(days);
  await db().$executeRaw`VACUUM ANALYZE`;
}
