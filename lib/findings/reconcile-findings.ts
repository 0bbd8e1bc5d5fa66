import { fingerprintOf } from '@/lib/audit/evaluate/fingerprint';
import type { FindingDraft, RuleResult } from '@/lib/audit/model/rule';
import { SEVERITIES } from '@/lib/audit/model/severity';
import { goneWithContext } from '@/lib/exfiltration/gone-with-context';
import { now } from '@/lib/platform/clock';
import type { Finding } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { digestOf } from '@/lib/platform/hash';
import { currentPolicy } from '@/lib/policy/current-policy';
import type { Policy } from '@/lib/policy/schemas';
import type { Work } from '@/lib/trail/work';
import { closeFinding } from './close-findings';
import { dueDate, moveFinding, noteFinding } from './move-finding';
import { crowdedOut, observedDigest, sourceChanged } from './policy-effects';

type Reported = Pick<
  Finding,
  'severity' | 'rank' | 'confidence' | 'tool' | 'message' | 'evidence' | 'evidenceDigest' | 'ruleVersion'
>;

/** A server that renames its tools on every call could otherwise add findings for ever. Criticals always get in. */
const MAX_UNRESOLVED_PER_RULE = 1000;

function columnsOf(draft: FindingDraft, ruleVersion: number): Reported {
  const { severity, confidence, tool, message, evidence } = draft;
  return {
    ...{ severity, confidence, ruleVersion },
    rank: SEVERITIES.indexOf(severity),
    tool: tool && storable(tool),
    message: storable(message),
    evidence: JSON.stringify(evidence),
    evidenceDigest: digestOf({ severity, evidence }),
  };
}

/** A finding that gets worse is due as a new one would be, unless it was due sooner. */
function dueAfterChange(policy: Policy, finding: Finding, reported: Reported): Date | null {
  if (reported.rank === finding.rank) return finding.dueAt;
  if (reported.rank > finding.rank) return dueDate(policy, reported.severity, finding.openedAt);
  const due = dueDate(policy, reported.severity, now());
  return finding.dueAt && due && finding.dueAt < due ? finding.dueAt : due;
}

/** A false positive stays one however the policy grades it, but risk was taken on at the severity of the day. */
function keepsStatus(status: string, worse: boolean, byPolicy: boolean): boolean {
  if (status === 'open') return true;
  if (status === 'false-positive') return byPolicy;
  return !worse && (status === 'acknowledged' || byPolicy);
}

async function update(work: Work, policy: Policy, finding: Finding, reported: Reported): Promise<boolean> {
  const changed = finding.evidenceDigest !== reported.evidenceDigest;
  const returned = finding.status === 'resolved';
  const asRecorded = finding.ruleVersion === reported.ruleVersion && finding.message === reported.message;
  if (!changed && !returned && asRecorded) return false;

  const data = { ...reported, dueAt: dueAfterChange(policy, finding, reported) };
  const updated = await work.tx.finding.update({ where: { id: finding.id }, data });
  const worse = reported.rank < finding.rank;
  const byPolicy = observedDigest(finding) === observedDigest(updated);
  const move = reported.rank === finding.rank ? null : `from ${finding.severity} to ${reported.severity}`;
  const policyNote = move ? `The policy moved it ${move}.` : 'The policy changed its rule.';
  const note = byPolicy ? policyNote : move ? `It went ${move}.` : 'Its evidence changed.';

  if (returned) await moveFinding(work, updated, 'recur', { note: 'An audit found it again.' });
  else if (!changed) return false;
  else if (keepsStatus(finding.status, worse, byPolicy)) {
    await noteFinding(work, updated, 'changed', note);
  } else await moveFinding(work, updated, 'lapse', { note, exceptionEnd: 'evidence-changed' });
  return true;
}

/**
 * Matches what a rule reported with the findings on record, and says whether any changed. Findings on `untested`
 * tools stay, since the rule had nothing to judge them by.
 */
export async function reconcileFindings(
  work: Work,
  server: { id: string; liveId: string | null },
  revisionId: string,
  result: RuleResult,
  untested: ReadonlySet<string | null>,
): Promise<boolean> {
  const { rule, suite, ruleVersion } = result;
  const drafts = new Map(result.findings.map((draft) => [fingerprintOf(revisionId, rule, draft.subject), draft]));
  const known = await work.tx.finding.findMany({
    where: { revisionId, rule, OR: [{ status: { not: 'resolved' } }, { fingerprint: { in: [...drafts.keys()] } }] },
  });
  if (known.length === 0 && drafts.size === 0) return false;
  const { policy } = await currentPolicy(work.tx);
  const byContext = goneWithContext(work.tx, revisionId);
  let changed = false;

  for (const finding of known) {
    const draft = drafts.get(finding.fingerprint);
    drafts.delete(finding.fingerprint);
    if (draft) {
      if (await update(work, policy, finding, columnsOf(draft, ruleVersion))) changed = true;
    } else if (result.exhaustive && !untested.has(finding.tool)) {
      const byRule =
        finding.ruleVersion !== ruleVersion || sourceChanged(finding, policy) || crowdedOut(result, policy);
      const cause = byRule ? 'rule-changed' : (await byContext(finding)) ? 'context-changed' : 'repaired';
      await closeFinding(work, finding, cause, revisionId === server.liveId);
      changed = true;
    }
  }

  const full = !result.exhaustive && known.length >= MAX_UNRESOLVED_PER_RULE;
  for (const [fingerprint, draft] of drafts) {
    if (full && draft.severity !== 'critical') continue;
    const at = now();
    const finding = await work.tx.finding.create({
      data: {
        ...{ serverId: server.id, revisionId, fingerprint, rule, suite, subject: storable(draft.subject) },
        ...columnsOf(draft, ruleVersion),
        ...{ status: 'open', firstSeenAt: at, openedAt: at, dueAt: dueDate(policy, draft.severity, at) },
      },
    });
    await noteFinding(work, finding, 'opened');
    changed = true;
  }
  return changed;
}
