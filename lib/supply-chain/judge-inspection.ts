import { evaluate, type EvaluateOptions } from '@/lib/audit/evaluate/evaluate';
import { traitsOf } from '@/lib/audit/model/inspection';
import type { RuleInput, RuleResult } from '@/lib/audit/model/rule';
import { atLeast } from '@/lib/audit/model/severity';
import { isObserved } from '@/lib/audit/model/unobserved';
import { ruleById } from '@/lib/audit/suites/registry';
import { partJudgedBy } from './summarise';

export interface JudgedResult extends RuleResult {
  /** The subjects of findings that only say that something differs from the approval. */
  comparisons?: string[];
}

/**
 * A file that cannot be analysed stays so however often it is audited, and nothing waives an incomplete audit. So such
 * a gap holds the supply-chain row, where evidence can cover it.
 */
function sparingGaps(result: RuleResult, input: RuleInput, requireOutside = false): RuleResult {
  const part = partJudgedBy(result.rule);
  const required = requireOutside && ruleById(result.rule)?.asksOutside;
  const partial = part && isObserved<object>(input[part]) && result.outcome !== 'error';
  return partial && !required ? { ...result, optional: true } : result;
}

/** A comparison is a finding that approving the server as it is would end, or would leave as a minor one. */
async function markComparisons(results: RuleResult[], input: RuleInput, options: EvaluateOptions) {
  const comparing = results.filter(
    ({ rule, findings }) => findings.length > 0 && ruleById(rule)?.reads.includes('approvedTraits'),
  );
  if (!input.approvedTraits || comparing.length === 0) return results;
  const onceApproved = await evaluate(
    { ...input, approvedTraits: traitsOf(input), baseline: input.snapshot ?? input.baseline },
    { ...options, suites: comparing.map(({ suite }) => suite), previous: results },
  );
  return results.map((result): JudgedResult => {
    const after = onceApproved.find(({ rule }) => rule === result.rule);
    if (!comparing.includes(result) || !after || after.outcome === 'error') return result;
    const left = new Map(after.findings.map(({ subject, severity }) => [subject, severity]));
    const ended = result.findings.filter(({ subject, severity }) => {
      const stays = left.get(subject);
      return !stays || (stays !== severity && !atLeast(stays, 'high'));
    });
    return { ...result, comparisons: ended.map(({ subject }) => subject) };
  });
}

/** `evaluate`, with what approvals need to know of the results that rest on an inspection. */
export async function judgeWithInspection(input: RuleInput, options: EvaluateOptions): Promise<JudgedResult[]> {
  const results = (await evaluate(input, options)).map((result) => sparingGaps(result, input, options.requireOutside));
  return markComparisons(results, input, options);
}
