import { countOf } from '@/components/ui/format';
import type { Decision } from '@/lib/approvals/schemas';
import { allowsApproval, awaitsReviewer, isSatisfied, type TableRow } from '@/lib/approvals/table/schemas';
import { SEVERITIES } from '@/lib/audit/model/severity';

export interface Answer {
  headline: string;
  tone: 'success' | 'neutral' | 'warning' | 'danger';
  lines: string[];
}

export function unmetRows({ rows }: Decision): TableRow[] {
  return rows.filter(({ status }) => !isSatisfied(status));
}

/** The ids of the evidence that these rows wait on, each once. A row links its own shortfall first, such as a matrix. */
export function pendingEvidenceOf(rows: TableRow[]): string[] {
  const waiting = rows.filter(({ next }) => next.some(({ action }) => action === 'review-evidence'));
  return [...new Set(waiting.flatMap(({ links }) => links.findLast(({ type }) => type === 'evidence')?.id ?? []))];
}

/** Whether the verdict's reasons say more than the unmet rows do. */
export function hasOwnReasons(decision: Decision): boolean {
  return !allowsApproval(decision.verdict) && (decision.verdict !== 'hold' || unmetRows(decision).length === 0);
}

export function blockersAnswer(decision: Decision): Answer {
  const { verdict, reasons } = decision;
  if (verdict === 'approve') return { headline: 'Nothing', tone: 'success', lines: reasons };
  if (allowsApproval(verdict)) {
    return { headline: 'Nothing, with exceptions', tone: 'neutral', lines: reasons };
  }
  if (hasOwnReasons(decision)) {
    const headline = verdict === 'roll-back' ? 'It is not safe to keep in use' : 'It cannot be approved as it is';
    return { headline, tone: 'danger', lines: reasons };
  }
  const unmet = unmetRows(decision);
  const others = unmet.filter((row) => !awaitsReviewer(row));
  if (others.length > 0) {
    const lines = [...others, ...unmet.filter(awaitsReviewer)].map(({ title }) => title);
    return { headline: `${countOf(unmet.length, 'criterion', 'criteria')} not met`, tone: 'warning', lines };
  }
  const evidence = pendingEvidenceOf(unmet).length;
  const signOffs = unmet.filter(({ next }) => next.some(({ action }) => action === 'sign-off')).length;
  const lines = [
    evidence > 0 && `${countOf(evidence, 'piece')} of evidence to accept`,
    signOffs > 0 && `${countOf(signOffs, 'criterion', 'criteria')} to mark reviewed`,
  ].filter((line) => line !== false);
  return { headline: 'Only a reviewer’s steps', tone: 'neutral', lines };
}

export function changesAnswer({ changes, harmless, snapshotDigest, untested }: Decision, approved: boolean): Answer {
  const brief = (headline: string, tone: Answer['tone'], line: string): Answer => ({ headline, tone, lines: [line] });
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
  };
}

export function untestedAnswer({ untested }: Decision): Answer {
  const gaps = untested.filter(({ group }) => group !== 'not-applicable');
  if (gaps.length === 0) return { headline: 'No gaps', tone: 'success', lines: ['Every check that applies ran.'] };
  return {
    headline: countOf(gaps.length, 'gap'),
    tone: gaps.some(({ group }) => group === 'checks') ? 'warning' : 'neutral',
    lines: gaps.map(({ summary }) => summary),
  };
}
