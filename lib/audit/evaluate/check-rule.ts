import type { FindingDraft, RuleInput } from '@/lib/audit/model/rule';
import { bySeverity } from '@/lib/audit/suites/by-severity';
import { ruleById } from '@/lib/audit/suites/registry';
import { messageOf } from '@/lib/platform/errors';

export const MAX_FINDINGS = 200;

export interface CheckRequest {
  rule: string;
  /** Only what the rule says that it reads, so that its input digest cannot miss anything. */
  input: Partial<RuleInput>;
}

export type CheckReply =
  { findings: FindingDraft[]; total: number } | { notApplicable: string } | { skipped: string } | { error: string };

export function checkRule({ rule, input }: CheckRequest): CheckReply {
  try {
    const answer = ruleById(rule)?.check(input as RuleInput) ?? { error: 'there is no such rule' };
    if (!Array.isArray(answer)) return answer;
    return { findings: answer.toSorted(bySeverity).slice(0, MAX_FINDINGS), total: answer.length };
  } catch (error) {
    return { error: messageOf(error) };
  }
}
