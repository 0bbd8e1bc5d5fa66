import type { z } from 'zod';
import { CUSTOM_PATTERN_RULE, patternIdOfRule, subjectPrefixOf } from '@/lib/audit/model/custom-pattern';
import { inFleet, type FleetFilter } from '@/lib/inventory/filter';
import { now } from '@/lib/platform/clock';
import { db, Prisma } from '@/lib/platform/db';
import { facetsOf } from '@/lib/platform/paging';
import { allOf, among, findInOrder, likePattern, type Order } from '@/lib/platform/sql';
import { OPEN_STATUSES } from './lifecycle';
import type { findingQuerySchema } from './schemas';
import { FINDING_SUMMARY } from './views';

export type FindingQuery = z.output<typeof findingQuerySchema>;
export type FindingFilter = FleetFilter & Partial<FindingQuery>;

const FACETS = ['status', 'severity', 'suite'] as const;
type Facet = (typeof FACETS)[number];

const ORDERS: Record<FindingQuery['sort'], Order> = {
  severity: {
    by: 'f.rank, f."openedAt" DESC, f.id DESC',
    from: 'f.rank >= c.rank AND (f.rank > c.rank OR (f."openedAt", f.id) <= (c."openedAt", c.id))',
  },
  opened: { by: 'f."openedAt", f.id', from: '(f."openedAt", f.id) >= (c."openedAt", c.id)' },
  '-opened': { by: 'f."openedAt" DESC, f.id DESC', from: '(f."openedAt", f.id) <= (c."openedAt", c.id)' },
  due: {
    by: 'f."dueAt", f.id',
    from: `(coalesce(f."dueAt", 'infinity'), f.id) >= (coalesce(c."dueAt", 'infinity'), c.id)`,
  },
};

const OF_SERVER = {
  live: 's."liveId" = f."revisionId"',
  candidate: 's."candidateId" = f."revisionId"',
  any: 's.id = f."serverId"',
};

/** Spelled exactly as in the index Finding_search. */
const SEARCHED = Prisma.raw(`(f.message || chr(10) || coalesce(f.tool, '') || chr(10) || f.rule)`);

function reportedBy(rule: string): Prisma.Sql {
  const patternId = patternIdOfRule(rule);
  if (!patternId) return Prisma.sql`f.rule = ${rule}`;
  return Prisma.sql`f.rule = ${CUSTOM_PATTERN_RULE} AND starts_with(f.subject, ${subjectPrefixOf(patternId)})`;
}

/** FROM and WHERE, for findings `f` of servers `s`. */
function matching(filter: FindingFilter): Prisma.Sql {
  const { q, revision = 'live', overdue, rule = [] } = filter;
  const late = Prisma.sql`${among(Prisma.sql`f.status`, OPEN_STATUSES)} AND f."dueAt" < ${now()}`;
  const text = q && likePattern(q);
  const conditions: Parameters<typeof allOf>[0] = [
    inFleet(filter),
    ...FACETS.map((facet) => among(Prisma.raw(`f.${facet}`), filter[facet] ?? [])),
    rule.length > 0 && Prisma.join(rule.map(reportedBy), ' OR '),
    overdue !== undefined && (overdue ? late : Prisma.sql`(${late}) IS NOT TRUE`),
    text &&
      Prisma.sql`${SEARCHED} ILIKE ${text} OR f."serverId" = ANY(ARRAY(SELECT id FROM "Server" WHERE name ILIKE ${text}))`,
  ];
  return Prisma.sql`FROM "Finding" f JOIN "Server" s ON ${Prisma.raw(OF_SERVER[revision])}
    WHERE ${allOf(conditions)}`;
}

export function findFindings(
  filter: FindingFilter,
  take: number,
): Promise<Prisma.FindingGetPayload<typeof FINDING_SUMMARY>[]> {
  const { sort = 'severity', cursor } = filter;
  const page = { matching: matching(filter), order: ORDERS[sort], cursor, take };
  return findInOrder({ table: 'Finding', alias: 'f', ...page }, (ids) =>
    db().finding.findMany({ where: { id: { in: ids } }, ...FINDING_SUMMARY }),
  );
}

export async function totalFindings(filter: FindingFilter): Promise<number> {
  return (await db().$queryRaw<[{ total: number }]>`SELECT count(*)::int AS total ${matching(filter)}`)[0].total;
}

/** Each facet is counted under every filter but its own, and one pass over the findings serves all three. */
export async function countFindings(
  filter: FindingFilter,
): Promise<{ total: number; facets: Record<Facet, Record<string, number>> }> {
  const groups = await db().$queryRaw<(Record<Facet, string> & { count: number })[]>`
    SELECT f.status, f.severity, f.suite, count(*)::int ${matching({ ...filter, status: [], severity: [], suite: [] })}
    GROUP BY 1, 2, 3`;
  return facetsOf(groups, FACETS, filter);
}
