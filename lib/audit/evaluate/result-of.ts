import type { Rule, RuleInput, RuleResult } from '@/lib/audit/model/rule';
import { checkRule } from './check-rule';
import type { SeverityBounds } from './severity-bounds';
import { verdictOf } from './verdict';

/** Runs a rule on this thread. Only for those that read Gatehouse's own summaries, and so cannot be made slow. */
export function resultOf({ id, suite, version }: Rule, input: Partial<RuleInput>, bounds?: SeverityBounds): RuleResult {
  const { outcome, reason, exhaustive, findings } = verdictOf(checkRule({ rule: id, input, bounds }), null);
  return { rule: id, suite, ruleVersion: version, inputDigest: '', outcome, reason, exhaustive, findings };
}
