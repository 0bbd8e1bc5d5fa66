import { SEVERITIES, type Severity } from '@/lib/audit/model/severity';
import { ALL_RULES } from '@/lib/audit/suites/registry';
import { bySeverity } from '@/lib/findings/count-findings';
import { OPEN_STATUSES } from '@/lib/findings/lifecycle';
import { inFleet } from '@/lib/inventory/filter';
import { db, Prisma } from '@/lib/platform/db';
import { among } from '@/lib/platform/sql';
import type { PostureReport } from './schemas';
import type { Scope } from './scope';
import { meanHours, sum, type RepairGroup } from './signals';
import { sumTallies } from './tallies';

/** The OWASP MCP Top 10, by the ids that rules carry. */
const OWASP_NAMES: Record<string, string> = {
  'MCP01:2025': 'Token mismanagement and secret exposure',
  'MCP02:2025': 'Privilege escalation via scope creep',
  'MCP03:2025': 'Tool poisoning',
  'MCP04:2025': 'Supply chain attacks',
  'MCP05:2025': 'Command injection and execution',
  'MCP06:2025': 'Prompt injection',
  'MCP07:2025': 'Insufficient authentication and authorization',
  'MCP08:2025': 'Lack of audit and telemetry',
  'MCP09:2025': 'Shadow MCP servers',
  'MCP10:2025': 'Context injection and over-sharing',
};

const PAIRS = ALL_RULES.flatMap(({ id, owasp }) => owasp.map((category) => ({ rule: id, category })));

/** Gives a finding `f` a row for each `category` of its rule, or one with none. */
const WITH_CATEGORIES = Prisma.sql`LEFT JOIN unnest(${PAIRS.map(({ rule }) => rule)}::text[],
  ${PAIRS.map(({ category }) => category)}::text[]) AS c (rule, category) ON c.rule = f.rule`;

interface OpenGroup {
  category: string | null;
  /** One element for each severity, from critical to info. */
  open: number[];
  servers: number;
}

/** Open findings are today's: no history is kept by rule. `repairs` selects those of the period. */
export async function byOwasp(scope: Scope, repairs: Prisma.Sql): Promise<PostureReport['byOwasp']> {
  const counts = SEVERITIES.map((severity) => Prisma.sql`count(*) FILTER (WHERE f.severity = ${severity})::int`);
  const [today, open, repaired] = await Promise.all([
    sumTallies(scope),
    db().$queryRaw<OpenGroup[]>`
      SELECT category, ARRAY[${Prisma.join(counts)}] AS open, count(DISTINCT s.id)::int AS servers
      FROM "Server" s JOIN "Finding" f ON f."revisionId" = s."liveId" ${WITH_CATEGORIES}
      WHERE ${among(Prisma.sql`f.status`, OPEN_STATUSES)} AND ${inFleet(scope)} GROUP BY 1`,
    db().$queryRaw<(RepairGroup & { category: string | null })[]>`
      SELECT category, count(*)::int, sum(hours) AS hours
      FROM (${repairs}) r JOIN "Finding" f ON f.id = r."findingId" ${WITH_CATEGORIES} GROUP BY 1`,
  ]);
  const isAudited = today.passed + today.failed > 0 || open.length > 0;
  const anyOther = [...open, ...repaired].some(({ category }) => category === null);

  return [...Object.keys(OWASP_NAMES), ...(anyOther ? [null] : [])].map((id) => {
    const found = open.find(({ category }) => category === id);
    const fixed = repaired.filter(({ category }) => category === id);
    const checked = id === null || PAIRS.some(({ category }) => category === id);
    const count = (severity: Severity): number => found?.open[SEVERITIES.indexOf(severity)] ?? 0;
    return {
      ...{ id, name: (id && OWASP_NAMES[id]) ?? 'No category', checked },
      ...{ openNow: checked && isAudited ? bySeverity(count) : null, serversNow: found?.servers ?? 0 },
      ...{ repairs: sum(fixed, 'count'), mttrHours: meanHours(fixed) },
    };
  });
}
