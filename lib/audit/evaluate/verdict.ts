import type { RuleResult } from '@/lib/audit/model/rule';
import { FAILING_SEVERITIES } from '@/lib/audit/model/severity';
import { shorten } from '@/lib/audit/text/shorten';
import type { CheckReply } from './check-rule';

export type Verdict = Pick<RuleResult, 'outcome' | 'reason' | 'exhaustive' | 'findings' | 'optional'>;

/** `listGap` says why the rule saw only a part of the catalogue, if so. */
export function verdictOf(reply: CheckReply, listGap: string | null): Verdict {
  if ('notApplicable' in reply) {
    return { outcome: 'not-applicable', reason: reply.notApplicable, exhaustive: true, findings: [] };
  }
  if ('skipped' in reply) return { outcome: 'skipped', reason: reply.skipped, exhaustive: false, findings: [] };
  if ('error' in reply) {
    const reason = `The rule could not be checked: ${shorten(reply.error, 500)}`;
    return { outcome: 'error', reason, exhaustive: false, findings: [] };
  }
  const { findings, total } = reply;
  const gap = listGap ?? reply.gap;
  const capped = total > findings.length ? `Only the worst ${findings.length} of ${total} findings are kept.` : null;
  const reason = [gap, capped].filter(Boolean).join(' ') || null;
  const fails = findings.some((finding) => FAILING_SEVERITIES.includes(finding.severity));
  const outcome = fails ? 'fail' : gap ? 'skipped' : 'pass';
  return { outcome, reason, exhaustive: reason === null, findings, optional: reply.awaitsSetup && !listGap };
}
