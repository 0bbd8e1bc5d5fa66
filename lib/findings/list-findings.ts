import type { z } from 'zod';
import { judgeRefusal } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { CUSTOM_PATTERN_RULE, patternIdOfRule, subjectPrefixOf } from '@/lib/audit/model/custom-pattern';
import { sameFlaw } from '@/lib/audit/suites/same-flaw';
import { fleetWhere, type FleetFilter } from '@/lib/inventory/filter';
import { now } from '@/lib/platform/clock';
import { db, type Finding, type Prisma } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { containing, facetOf, oneOf, pageArgs, toPage } from '@/lib/platform/paging';
import { OPEN_STATUSES } from './lifecycle';
import { listRules, patternRulesFor, ruleOf } from './rule-views';
import type { findingPageSchema, findingQuerySchema, FindingView, NoteKind } from './schemas';
import { EXCEPTION_INCLUDE, exceptionView, FINDING_SUMMARY, findingSummary } from './views';

type Query = z.output<typeof findingQuerySchema>;

const ORDERS: Record<Query['sort'], Prisma.FindingOrderByWithRelationInput[]> = {
  severity: [{ rank: 'asc' }, { openedAt: 'desc' }, { id: 'desc' }],
  opened: [{ openedAt: 'asc' }, { id: 'asc' }],
  '-opened': [{ openedAt: 'desc' }, { id: 'desc' }],
  due: [{ dueAt: 'asc' }, { id: 'asc' }],
};

function reportedBy(rule: string): Prisma.FindingWhereInput {
  const patternId = patternIdOfRule(rule);
  return patternId ? { rule: CUSTOM_PATTERN_RULE, subject: { startsWith: subjectPrefixOf(patternId) } } : { rule };
}

/** Behind both this list and the posture numbers. */
export function findingWhere(filter: FleetFilter & Partial<Query>): Prisma.FindingWhereInput {
  const { q, revision = 'live', overdue } = filter;
  const fleet = { is: fleetWhere(filter) };
  const late = { status: { in: OPEN_STATUSES }, dueAt: { not: null, lt: now() } };
  const matching = q && [{ message: containing(q) }, { tool: containing(q) }, { rule: containing(q) }];
  return {
    status: oneOf(filter.status ?? []),
    severity: oneOf(filter.severity ?? []),
    suite: oneOf(filter.suite ?? []),
    AND: [
      filter.rule?.length ? { OR: filter.rule.map(reportedBy) } : {},
      revision === 'any'
        ? { server: fleet }
        : { revision: revision === 'live' ? { liveOf: fleet } : { candidateOf: fleet } },
      overdue === undefined ? {} : overdue ? late : { NOT: late },
      matching ? { OR: [...matching, { server: { name: containing(q) } }] } : {},
    ],
  };
}

export async function listFindings(query: Query): Promise<z.output<typeof findingPageSchema>> {
  const where = findingWhere(query);
  const facet = async (field: 'status' | 'severity' | 'suite'): Promise<Record<string, number>> =>
    facetOf(
      await db().finding.groupBy({ by: [field], where: findingWhere({ ...query, [field]: [] }), _count: true }),
      field,
    );
  const [findings, total, status, severity, suite] = await Promise.all([
    db().finding.findMany({ where, ...FINDING_SUMMARY, orderBy: ORDERS[query.sort], ...pageArgs(query) }),
    db().finding.count({ where }),
    facet('status'),
    facet('severity'),
    facet('suite'),
  ]);
  const rules = await patternRulesFor(findings);
  const page = toPage(findings, total, query, (finding) => findingSummary(finding, rules));
  return { ...page, facets: { status, severity, suite } };
}

async function ofSameFlaw(finding: Finding): Promise<FindingView['sameFlaw']> {
  const { revisionId, tool, suite } = finding;
  if (tool === null || (suite !== 'runtime' && suite !== 'source')) return [];
  const others = await db().finding.findMany({
    where: { revisionId, tool, suite: suite === 'source' ? 'runtime' : 'source', status: { not: 'resolved' } },
    include: FINDING_SUMMARY.include,
    orderBy: ORDERS.severity,
  });
  return others
    .filter((other) => sameFlaw(finding, other))
    .map((other) => ({ ...findingSummary(other, []), evidence: JSON.parse(other.evidence) }));
}

export async function getFinding(actor: Actor, id: string): Promise<FindingView> {
  const finding = found(
    await db().finding.findUnique({
      where: { id },
      include: {
        server: true,
        notes: { orderBy: [{ createdAt: 'desc' }, { id: 'desc' }], take: 500 },
        exceptions: { include: EXCEPTION_INCLUDE, orderBy: { createdAt: 'desc' } },
      },
    }),
    'finding',
  );
  const rules = await listRules();
  return {
    ...findingSummary(finding, rules),
    evidence: JSON.parse(finding.evidence),
    doc: ruleOf(finding, rules) ?? null,
    sameFlaw: await ofSameFlaw(finding),
    exceptions: finding.exceptions.map(exceptionView),
    history: finding.notes.toReversed().map(({ id, kind, authorName, text, createdAt }) => ({
      ...{ id, authorName, text },
      kind: kind as NoteKind,
      createdAt: createdAt.toISOString(),
    })),
    triageRefusal: await judgeRefusal(db(), actor, 'findings:triage', finding.server),
  };
}
