import type { Severity } from '@/lib/audit/model/severity';
import { findFindings } from '@/lib/findings/find-findings';
import { FINDING_STATUSES, isOpen, OPEN_STATUSES } from '@/lib/findings/lifecycle';
import { listRules } from '@/lib/findings/rule-views';
import { findingQuerySchema } from '@/lib/findings/schemas';
import { FINDING_SUMMARY } from '@/lib/findings/views';
import { AUDITED_STAGES, stageName, type Stage } from '@/lib/inventory/stages';
import { db, Prisma } from '@/lib/platform/db';
import { containing } from '@/lib/platform/paging';
import { among, likePattern } from '@/lib/platform/sql';
import { INDEXED_FROM_CHARS, type Found, type SearchQuery } from './schemas';

/** Common words match most of a large fleet, so the best are chosen from this many. */
const CANDIDATES = 500;
const IS_AUDITED = among(Prisma.sql`s.stage`, AUDITED_STAGES);

/** Trigrams come from letters and digits, and a first character alone gives none. Without one, every row is read. */
function isIndexed(q: string): boolean {
  return q.length >= INDEXED_FROM_CHARS && /.[\p{L}\p{N}]/u.test(q);
}

export async function findServers({ q, limit }: SearchQuery): Promise<Found[]> {
  const text = likePattern(q);
  const servers = await db().$queryRaw<{ id: string; name: string; stage: Stage; target: string }[]>`
    SELECT s.id, s.name, s.stage, v.target FROM "Server" s JOIN "Revision" v ON v.id = s."liveId"
    WHERE s.id = ${q} OR s.name ILIKE ${text} OR s.publisher ILIKE ${text} OR v.target ILIKE ${text}
    ORDER BY lower(s.name) = lower(${q}) DESC, ${IS_AUDITED} DESC, nullif(strpos(lower(s.name), lower(${q})), 0), s.name
    LIMIT ${limit}`;
  return servers.map(({ id, name, stage, target }) => ({ title: name, detail: target, path: `/servers/${id}`, stage }));
}

/** Open ones by their server's name, and any by its id. */
export async function findRequests({ q, limit }: SearchQuery): Promise<Found[]> {
  const requests = await db().stageRequest.findMany({
    where: { OR: [{ id: q }, { status: 'open', server: { name: containing(q) } }] },
    include: { server: { select: { name: true, candidateId: true } } },
    orderBy: { id: 'asc' },
    take: limit,
  });
  return requests.map(({ server, serverId, revisionId, kind, stage, status }) => {
    const review = `review${revisionId === server.candidateId ? '?revision=candidate' : ''}`;
    return {
      title: `${server.name}: ${kind === 're-approval' ? 're-approval at' : 'request for'} ${stageName(stage as Stage)}`,
      detail: status === 'open' ? 'Open the review' : `Closed: ${status.replace('-', ' ')}`,
      path: `/servers/${serverId}/${status === 'open' ? review : 'history'}`,
    };
  });
}

/** Of live revisions, the shortest names first. */
export async function findTools({ q, limit }: SearchQuery): Promise<Found[]> {
  if (!isIndexed(q)) return [];
  const text = likePattern(q);
  const tools = await db().$queryRaw<{ id: string; name: string; tool: string }[]>`
    SELECT id, name, tool FROM (
      SELECT s.id, s.name, p."toolNames" FROM "Snapshot" p
      JOIN "Server" s ON s.id = p."serverId" JOIN "Revision" v ON v.id = s."liveId" AND v."snapshotId" = p.id
      WHERE lower(p."toolNames") LIKE lower(${text}) AND ${IS_AUDITED} LIMIT ${CANDIDATES}
    ) holders, unnest(string_to_array("toolNames", chr(10))) tool
    WHERE tool ILIKE ${text} ORDER BY length(tool), tool, name LIMIT ${limit}`;
  return tools.map(({ id, name, tool }) => ({
    title: tool,
    detail: name,
    path: `/servers/${id}/tools?${new URLSearchParams({ tool })}`,
  }));
}

/** Open ones come first, and the worst of each. */
export async function findFindingMatches({ q, limit }: SearchQuery): Promise<Found[]> {
  if (!isIndexed(q)) return [];
  const findings = await db().finding.findMany({ where: { OR: [{ id: q }, { fingerprint: q }] }, ...FINDING_SUMMARY });
  const everywhere = findingQuerySchema.parse({ q, revision: 'any' });
  for (const status of [OPEN_STATUSES, FINDING_STATUSES.filter((one) => !isOpen(one))]) {
    const room = limit - findings.length;
    if (room > 0) findings.push(...(await findFindings({ ...everywhere, status }, room)));
  }
  return findings.map(({ id, message, server, status, severity }) => ({
    title: message,
    detail: `${server.name} · ${status.replace('-', ' ')}`,
    path: `/findings/${id}`,
    severity: severity as Severity,
  }));
}

export async function findRules({ q, limit }: SearchQuery): Promise<Found[]> {
  const wanted = q.toLowerCase();
  return (await listRules())
    .filter(({ id, title, cwe, owasp }) =>
      [id, title, ...cwe, ...owasp].some((one) => one.toLowerCase().includes(wanted)),
    )
    .slice(0, limit)
    .map(({ id, title }) => ({ title, detail: id, path: `/rules/${encodeURIComponent(id)}` }));
}

export async function findPackages({ q, limit }: SearchQuery): Promise<Found[]> {
  if (!isIndexed(q)) return [];
  const named = (condition: Prisma.Sql, most: number): Prisma.Sql => Prisma.sql`(
    SELECT c.name, c.ecosystem FROM "ContainedPackage" c JOIN "Revision" v ON v.id = c."revisionId"
    JOIN "Server" s ON s.id = v."serverId" AND v.id IN (s."liveId", s."candidateId")
    WHERE ${condition} AND ${IS_AUDITED} LIMIT ${most})`;
  const packages = await db().$queryRaw<{ name: string; ecosystems: string }[]>`
    SELECT name, string_agg(ecosystem, ', ' ORDER BY ecosystem) AS ecosystems FROM (
      ${named(Prisma.sql`c.name = ${q.toLowerCase()}`, 1)}
      UNION ${named(Prisma.sql`lower(c.name) LIKE lower(${likePattern(q)})`, CANDIDATES)}
    ) found GROUP BY name ORDER BY length(name), name LIMIT ${limit}`;
  return packages.map(({ name, ecosystems }) => ({
    title: name,
    detail: ecosystems,
    path: `/packages?${new URLSearchParams({ name })}`,
  }));
}
