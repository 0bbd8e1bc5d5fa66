import { countOf } from '@/components/ui/format';
import type { Decision } from '@/lib/approvals/schemas';
import { allowsApproval, awaitsReviewer, isSatisfied, type TableRow } from '@/lib/approvals/table/schemas';
import { SEVERITIES } from '@/lib/audit/model/severity';

export interface Answer {
  headline: string;
  tone: 'success' | 'neutral' | 'warning' | 'danger';
  lines: string[];
  /** The page has a section with more. */
  detailed: boolean;
}

export function unmetRows({ rows }: Decision): TableRow[] {
  return rows.filter(({ status }) => !isSatisfied(status));
}

/** Whether the verdict's reasons say more than the unmet rows do. */
export function hasOwnReasons(decision: Decision): boolean {
  return !allowsApproval(decision.verdict) && (decision.verdict !== 'hold' || unmetRows(decision).length === 0);
}

export function blockersAnswer(decision: Decision): Answer {
  const { verdict, reasons } = decision;
  if (verdict === 'approve') return { headline: 'Nothing', tone: 'success', lines: reasons, detailed: false };
  if (allowsApproval(verdict)) {
    return { headline: 'Nothing, with exceptions', tone: 'neutral', lines: reasons, detailed: false };
  }
  if (hasOwnReasons(decision)) {
    const headline = verdict === 'roll-back' ? 'It is not safe to keep in use' : 'It cannot be approved as it is';
    return { headline, tone: 'danger', lines: reasons, detailed: true };
  }
  const unmet = unmetRows(decision);
  const others = unmet.filter((row) => !awaitsReviewer(row));
  const lines = [...others, ...unmet.filter(awaitsReviewer)].map(({ title }) => title);
  const count = countOf(unmet.length, 'criterion', 'criteria');
  return others.length === 0
    ? { headline: `Only the review of ${count}`, tone: 'neutral', lines, detailed: true }
    : { headline: `${count} not met`, tone: 'warning', lines, detailed: true };
}

export function changesAnswer({ changes, harmless, snapshotDigest, untested }: Decision, approved: boolean): Answer {
  const brief = (headline: string, tone: Answer['tone'], line: string): Answer => ({
    ...{ headline, tone },
    lines: [line],
    detailed: false,
  });
  if (!approved) return brief('No approval yet', 'neutral', 'There is nothing to compare with.');
  if (!snapshotDigest) return brief('Not known', 'warning', 'No audit has listed this revision’s tools.');
  if (changes.length === 0) {
    return untested.some(({ group }) => group === 'checks' || group === 'catalogue')
      ? brief('Nothing that was seen', 'neutral', 'It matched its approval, as far as it could be checked.')
      : brief('Nothing', 'success', 'Its tools and settings match the last approval.');
  }
  return {
    headline: harmless ? countOf(changes.length, 'harmless change') : `${countOf(changes.length, 'change')} to read`,
    tone: harmless ? 'success' : 'warning',
    lines: SEVERITIES.flatMap((one) => changes.filter(({ severity }) => severity === one)).map(
      ({ summary }) => summary,
    ),
    detailed: true,
  };
}

export function untestedAnswer({ untested }: Decision): Answer {
  const gaps = untested.filter(({ group }) => group !== 'not-applicable');
  const detailed = untested.length > 0;
  if (gaps.length === 0)
    return { headline: 'No gaps', tone: 'success', lines: ['Every check that applies ran.'], detailed };
  return {
    headline: countOf(gaps.length, 'gap'),
    tone: gaps.some(({ group }) => group === 'checks') ? 'warning' : 'neutral',
    lines: gaps.map(({ summary }) => summary),
    detailed,
  };
}
