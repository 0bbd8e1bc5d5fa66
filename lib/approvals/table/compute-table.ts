import { atLeast } from '@/lib/audit/model/severity';
import { counted } from '@/lib/audit/text/shorten';
import { isComparison } from '@/lib/findings/comparisons';
import { isOpen } from '@/lib/findings/lifecycle';
import type { DeployedStage } from '@/lib/inventory/stages';
import { DAY } from '@/lib/platform/clock';
import { requirementsFor } from '@/lib/policy/requirements';
import { ROWS, type RowId } from '@/lib/policy/rows';
import { CRITERIA } from './criteria';
import type { Facts, FindingFact } from './facts';
import { awaitsReviewer, isSatisfied, type RowStatus, type TableRow, type Verdict } from './schemas';

export interface Table {
  rows: TableRow[];
  verdict: Verdict;
  reasons: string[];
  approvers: number;
}

const WORST_FIRST: RowStatus[] = ['not-met', 'missing', 'stale', 'met-by-exception', 'met'];
const MAX_REASONS = 5;

function computeRow(id: RowId, from: DeployedStage, facts: Facts): TableRow {
  const conditions = CRITERIA[id](facts);
  const unmet = conditions.filter((condition) => !isSatisfied(condition.status));
  const row: TableRow = {
    id,
    from,
    title: ROWS[id].title,
    status: WORST_FIRST.find((status) => conditions.some((one) => one.status === status)) ?? 'not-applicable',
    detail: conditions.flatMap(({ detail }) => detail || []).join(' '),
    next: [...new Map(unmet.flatMap(({ next }) => (next ? [[next.text, next] as const] : []))).values()],
    links: conditions.flatMap(({ links }) => links ?? []),
    // A finding is accepted on its own evidence, never through a row, which would cover later ones unseen.
    exceptable:
      unmet.length > 0 &&
      !ROWS[id].fixed &&
      facts.snapshot !== null &&
      unmet.every(({ next }) => next?.action !== 'findings'),
  };

  const exception = facts.exceptions.findLast(
    (one) => one.row === id && one.expiresAt > facts.now && facts.equivalents.includes(one.covers),
  );
  if (!row.exceptable || !exception) return row;
  return {
    ...row,
    status: 'met-by-exception',
    detail: `${row.detail} Excepted until ${exception.expiresAt.toISOString().slice(0, 10)}.`,
    links: [...row.links, { type: 'exception', id: exception.id, name: exception.reason }],
    exceptable: false,
  };
}

function isDisqualifying({ severity, hazard }: FindingFact): boolean {
  return severity === 'critical' && hazard !== null && hazard !== 'unexpected-access';
}

function isUnexpectedAccess({ severity, hazard }: FindingFact): boolean {
  return hazard === 'unexpected-access' && atLeast(severity, 'high');
}

function messages(findings: FindingFact[]): string[] {
  const more = findings.length - MAX_REASONS;
  const shown = findings
    .slice(0, MAX_REASONS)
    .map(({ message, withheld }) =>
      withheld ? `${message} The approval withholds that tool, but it still needs repair.` : message,
    );
  return more > 0 ? [...shown, `And ${counted(more, 'more finding')}.`] : shown;
}

function stateInWords(row: TableRow): string {
  return awaitsReviewer(row) ? 'awaits a reviewer' : row.status.replace('-', ' ');
}

/** The open findings that reject a revision, or roll it back if it is in use. */
export function graveFindings({ findings, inUse }: Pick<Facts, 'findings' | 'inUse'>): FindingFact[] {
  return findings.filter(
    (finding) => isOpen(finding.status) && (isDisqualifying(finding) || (inUse && isUnexpectedAccess(finding))),
  );
}

function judge(rows: TableRow[], facts: Facts): Pick<Table, 'verdict' | 'reasons'> {
  const grave = graveFindings(facts);
  if (grave.length > 0) return { verdict: facts.inUse ? 'roll-back' : 'reject', reasons: messages(grave) };

  const unmet = rows.filter(({ status }) => !isSatisfied(status));
  const titles = (some: TableRow[], state: (row: TableRow) => string): string[] =>
    some.map((row) => `${row.title}: ${state(row)}.`);
  if (unmet.length > 0) {
    const { holdDays } = facts.policy;
    const lacking = unmet.filter(
      ({ id, status, next }) =>
        status === 'missing' && (id === 'owner' || next.some(({ action }) => action === 'evidence')),
    );
    const overdue = facts.waitingSince && facts.now.getTime() - facts.waitingSince.getTime() > holdDays * DAY;
    return overdue && lacking.length > 0
      ? { verdict: 'reject', reasons: titles(lacking, () => `still missing after ${holdDays} days`) }
      : { verdict: 'hold', reasons: titles(unmet, stateInWords) };
  }

  // Approved, or reinstated by a re-approval, it would be rolled back at once.
  const ahead = graveFindings({ ...facts, inUse: true }).filter((finding) => !isComparison(finding));
  if (ahead.length > 0) return { verdict: 'hold', reasons: messages(ahead) };

  const excepted = rows.filter(({ status }) => status === 'met-by-exception');
  return excepted.length > 0
    ? { verdict: 'approve-with-exceptions', reasons: titles(excepted, () => 'met by exception') }
    : { verdict: 'approve', reasons: ['Every row is met.'] };
}

/** Pure: the same facts always give the same table. */
export function computeTable(facts: Facts): Table {
  const required = requirementsFor(facts.policy, facts.kind, facts.riskTier, facts.stage);
  const rows = required.rows.map(({ id, from }) => computeRow(id, from, facts));
  return { rows, ...judge(rows, facts), approvers: required.approvers };
}
