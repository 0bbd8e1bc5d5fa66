import type { FindingDraft, RuleInput } from '@/lib/audit/model/rule';
import { bySeverity, FAILING_SEVERITIES } from '@/lib/audit/model/severity';
import type { Unobserved } from '@/lib/audit/model/unobserved';
import { ruleById } from '@/lib/audit/suites/registry';
import { counted } from '@/lib/audit/text/shorten';
import { messageOf } from '@/lib/platform/errors';
import { withinBounds, type SeverityBounds } from './severity-bounds';

export const MAX_FINDINGS = 200;
export const OVERFLOW_SUBJECT = 'overflow';

export interface CheckRequest {
  rule: string;
  /** Only what the rule says that it reads, so that its input digest cannot miss anything. */
  input: Partial<RuleInput>;
  bounds?: SeverityBounds;
}

/** Several rules over one copy of the input, which costs more to send than most rules do to check. */
export interface CheckBatch {
  rules: Omit<CheckRequest, 'input'>[];
  input: Partial<RuleInput>;
}

export type CheckReply =
  | { findings: FindingDraft[]; total: number; gap?: string; awaitsSetup?: boolean }
  | Unobserved
  | { error: string };

/** Minor findings past the cap become one, so that a large, harmless server can still be audited in full. */
function capped(all: FindingDraft[]): { findings: FindingDraft[]; total: number } {
  const [kept, worstLeft] = [all.slice(0, MAX_FINDINGS), all[MAX_FINDINGS]];
  if (!worstLeft || FAILING_SEVERITIES.includes(worstLeft.severity)) return { findings: kept, total: all.length };
  const message = `${counted(all.length - MAX_FINDINGS, 'more finding')} of this severity or lower went unlisted.`;
  const findings = [...kept, { ...worstLeft, subject: OVERFLOW_SUBJECT, tool: null, message, evidence: {} }];
  return { findings, total: findings.length };
}

export function checkRule({ rule, input, bounds = {} }: CheckRequest): CheckReply {
  try {
    const answer = ruleById(rule)?.check(input as RuleInput) ?? { error: 'there is no such rule' };
    const checked = Array.isArray(answer) ? { findings: answer } : answer;
    if (!('findings' in checked)) return checked;
    // Sorted before as well, so that where bounds level the grades the cap still keeps the worst.
    const bounded = checked.findings.toSorted(bySeverity).map((finding) => withinBounds(finding, bounds));
    return { ...checked, ...capped(bounded.sort(bySeverity)) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

export function inputFor(reads: readonly (keyof RuleInput)[], input: Partial<RuleInput>): Partial<RuleInput> {
  return Object.fromEntries(reads.map((key) => [key, input[key]]));
}

export function checkRules({ rules, input }: CheckBatch): CheckReply[] {
  return rules.map((request) => checkRule({ ...request, input: inputFor(ruleById(request.rule)?.reads ?? [], input) }));
}
