import { counted } from '@/lib/audit/text/shorten';
import { isOpen } from '@/lib/findings/lifecycle';
import { DAY } from '@/lib/platform/clock';
import { digestOf } from '@/lib/platform/hash';
import { ROWS, type RowId } from '@/lib/policy/rows';
import type { EvidenceFact, Facts, FindingFact } from './facts';
import type { NextAction, RowStatus, TableRow } from './schemas';

/** One of the things that a row needs. */
export interface Condition {
  status: RowStatus;
  detail: string;
  next?: { action: NextAction; text: string };
  links?: TableRow['links'];
}

const MAX_LINKS = 10;

export function met(detail: string, links?: TableRow['links']): Condition {
  return { status: 'met', detail, links };
}

export function gap(
  status: 'not-met' | 'missing' | 'stale',
  detail: string,
  action: NextAction,
  text: string,
): Condition {
  return { status, detail, next: { action, text } };
}

/** `answers` are by their labels. */
export function answered(answers: Record<string, unknown>, where: 'record' | 'worksheet', done: string): Condition {
  const blank = Object.keys(answers).filter((label) => answers[label] === undefined || answers[label] === '');
  if (blank.length === 0) return met(done);
  const detail = blank.length > 3 ? `${blank.length} questions are unanswered.` : `Missing: ${blank.join(', ')}.`;
  return gap('missing', detail, where, where === 'record' ? 'Complete the record' : 'Fill in the worksheet');
}

export function freeOf(findings: FindingFact[], what: string): Condition {
  const linksTo = (some: FindingFact[]): TableRow['links'] =>
    some.slice(0, MAX_LINKS).map(({ id, message }) => ({ type: 'finding', id, name: message }));
  const open = findings.filter((finding) => isOpen(finding.status));
  if (open.length > 0) {
    const detail = `${counted(open.length, what)} open.`;
    return { ...gap('not-met', detail, 'findings', 'Repair or triage the findings'), links: linksTo(open) };
  }
  const accepted = findings.filter((finding) => finding.status === 'accepted');
  if (accepted.length === 0) return met(`No open ${what}.`);
  return {
    status: 'met-by-exception',
    detail: `${counted(accepted.length, what)} accepted.`,
    links: linksTo(accepted),
  };
}

/** What a reviewer read besides the snapshot, so that editing it afterwards voids the sign-off. */
export function answersDigest(row: RowId, facts: Pick<Facts, 'worksheet' | 'identities' | 'snapshot'>): string {
  // A file can have the digest of a live listing, but a review of that listing is not a review of the file.
  if (row === 'metadata' && facts.snapshot?.listing.origin === 'saved') return digestOf('saved');
  return row === 'least-privilege' ? digestOf([facts.worksheet.privilege, facts.identities]) : '';
}

export function signedOff(row: RowId, facts: Facts): Condition {
  const signOffs = facts.signOffs.filter((signOff) => signOff.row === row);
  const valid = signOffs.findLast(
    (signOff) =>
      facts.equivalents.includes(signOff.snapshotDigest) && signOff.answersDigest === answersDigest(row, facts),
  );
  if (valid) return met(`Reviewed by ${valid.reviewerName}.`);
  return signOffs.length > 0
    ? gap('stale', 'It has changed since it was reviewed.', 'sign-off', 'A reviewer marks it reviewed again')
    : gap('missing', 'No reviewer has signed this off.', 'sign-off', 'A reviewer marks it reviewed');
}

/** Why a piece of evidence does not count, or null. */
export type Objection = (evidence: EvidenceFact, facts: Facts) => string | null;

export const ofThisSnapshot: Objection = ({ snapshotDigest }, { equivalents }) =>
  equivalents.includes(snapshotDigest ?? '') ? null : 'is for an earlier snapshot';

/** Harmless metadata says nothing about new code. */
export const ofThisArtifact: Objection = ({ artifactPart }, { snapshot }) =>
  artifactPart === snapshot?.parts.artifact ? null : 'is for another version';

export function isFresh(time: Date | string, { now, policy }: Facts): boolean {
  return now.getTime() - new Date(time).getTime() <= policy.evidenceFreshDays * DAY;
}

export const fresh: Objection = ({ createdAt }, facts) =>
  isFresh(createdAt, facts) ? null : `is more than ${facts.policy.evidenceFreshDays} days old`;

/** Accepted evidence stands in for what no audit observes, and the row says so. */
export function evidenced(row: RowId, facts: Facts, ...objections: Objection[]): Condition {
  const objectionTo = (evidence: EvidenceFact): string | undefined =>
    objections.flatMap((objection) => objection(evidence, facts) ?? [])[0];
  const linkTo = ({ id, title }: EvidenceFact): TableRow['links'] => [{ type: 'evidence', id, name: title }];
  const offered = facts.evidence.filter(({ rows, status }) => rows.includes(row) && status !== 'declined');
  const usable = offered.filter((evidence) => !objectionTo(evidence));

  const accepted = usable.findLast(({ status }) => status === 'accepted');
  if (accepted) return met('Not observed by Gatehouse; met by accepted evidence.', linkTo(accepted));
  const pending = usable.at(-1);
  if (pending) {
    const waiting = gap('missing', 'Evidence awaits review.', 'review-evidence', 'A reviewer accepts the evidence');
    return { ...waiting, links: linkTo(pending) };
  }
  const add = `Add ${ROWS[row].evidence}`;
  const last = offered.at(-1);
  if (last) return { ...gap('stale', `The evidence ${objectionTo(last)}.`, 'evidence', add), links: linkTo(last) };
  return gap('missing', 'No audit observes this, and there is no evidence.', 'evidence', add);
}

/** Evidence that is offered after another way to meet the row, so that nobody does both. */
export function asAlternative(evidence: Condition): Condition {
  const { next } = evidence;
  return { ...evidence, next: next && { ...next, text: next.text.replace(/^Add /, 'Or add ') } };
}

/** What an audit could not show, accepted evidence can. The two ways are offered side by side. */
export function orEvidence(shortfall: Condition, evidence: Condition): Condition[] {
  if (evidence.status === 'met') return [met(`${shortfall.detail} Accepted evidence covers this.`, evidence.links)];
  return [
    shortfall,
    { ...asAlternative(evidence), status: shortfall.status, detail: evidence.links ? evidence.detail : '' },
  ];
}
