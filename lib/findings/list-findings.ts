import type { z } from 'zod';
import { judgeRefusal } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { sameFlaw } from '@/lib/audit/suites/same-flaw';
import { db, type Finding } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { toPage } from '@/lib/platform/paging';
import { countFindings, findFindings, type FindingQuery } from './find-findings';
import { listRules, patternRulesFor, ruleOf } from './rule-views';
import type { findingPageSchema, FindingView, NoteKind } from './schemas';
import { EXCEPTION_INCLUDE, exceptionView, FINDING_SUMMARY, findingSummary } from './views';

export async function listFindings(query: FindingQuery): Promise<z.output<typeof findingPageSchema>> {
  const [findings, counts] = await Promise.all([findFindings(query, query.limit + 1), countFindings(query)]);
  const rules = await patternRulesFor(findings);
  const page = toPage(findings, counts.total, query, (finding) => findingSummary(finding, rules));
  return { ...page, facets: counts.facets };
}

async function ofSameFlaw(finding: Finding): Promise<FindingView['sameFlaw']> {
  const { revisionId, tool, suite } = finding;
  if (tool === null || (suite !== 'runtime' && suite !== 'source')) return [];
  const others = await db().finding.findMany({
    where: { revisionId, tool, suite: suite === 'source' ? 'runtime' : 'source', status: { not: 'resolved' } },
    include: FINDING_SUMMARY.include,
    orderBy: [{ rank: 'asc' }, { openedAt: 'desc' }, { id: 'desc' }],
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
