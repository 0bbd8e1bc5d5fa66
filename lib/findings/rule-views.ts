import { boundedSeverity } from '@/lib/audit/evaluate/severity-bounds';
import {
  CUSTOM_PATTERN_RULE,
  patternIdOfFinding,
  ruleIdOfPattern,
  type CustomPattern,
} from '@/lib/audit/model/custom-pattern';
import type { Rule } from '@/lib/audit/model/rule';
import { customPattern } from '@/lib/audit/suites/poisoning/custom-pattern/rule';
import { modelOpinion } from '@/lib/audit/suites/poisoning/model-opinion/rule';
import { ALL_RULES } from '@/lib/audit/suites/registry';
import { listPolicies } from '@/lib/policy/current-policy';
import type { Policy } from '@/lib/policy/schemas';
import type { RuleView } from './schemas';

function builtInView({ id, suite, severity, cwe, owasp, doc }: Rule, policy?: Policy): RuleView {
  const bounds = policy?.severities[id] ?? null;
  const bounded = boundedSeverity(severity, bounds ?? {});
  return {
    ...{ id, suite, cwe, owasp, ...doc, bounds, pattern: null, removed: false },
    severity: id === modelOpinion.id && bounded === 'critical' ? 'high' : bounded,
    defaultSeverity: severity,
  };
}

function patternView({ id, expression, caseSensitive, ...described }: CustomPattern, removed: boolean): RuleView {
  return {
    ...builtInView(customPattern),
    ...described,
    id: ruleIdOfPattern(id),
    defaultSeverity: described.severity,
    pattern: { expression, caseSensitive },
    removed,
  };
}

/** The built-in rules, then each pattern as last published. A removed one stays, to explain its old findings. */
export async function listRules(): Promise<RuleView[]> {
  const newestFirst = (await listPolicies()).map(({ policy }) => policy);
  const patterns = new Map<string, RuleView>();
  for (const [age, policy] of newestFirst.entries()) {
    for (const pattern of policy.patterns) {
      if (!patterns.has(pattern.id)) patterns.set(pattern.id, patternView(pattern, age > 0));
    }
  }
  return [...ALL_RULES.map((rule) => builtInView(rule, newestFirst[0])), ...patterns.values()];
}

/** The rule that explains a finding: for a pattern's finding, that pattern. */
export function ruleOf(finding: { rule: string; subject: string }, rules: RuleView[]): RuleView | undefined {
  const patternId = patternIdOfFinding(finding);
  const wanted = patternId === null ? finding.rule : ruleIdOfPattern(patternId);
  return rules.find(({ id }) => id === wanted);
}

/** Only a pattern's finding needs the policy to be read for its title. */
export async function patternRulesFor(findings: { rule: string }[]): Promise<RuleView[]> {
  return findings.some(({ rule }) => rule === CUSTOM_PATTERN_RULE) ? listRules() : [];
}
