import { CUSTOM_PATTERN_RULE } from '@/lib/audit/model/custom-pattern';
import { problemWith } from '@/lib/audit/suites/poisoning/custom-pattern/compile';
import { ruleById } from '@/lib/audit/suites/registry';
import { AppError } from '@/lib/platform/errors';
import type { Policy } from './schemas';

function refuse(field: string, what: string, problem: string): never {
  throw new AppError('invalid', `${what}: ${problem}`, { [`policy.${field}`]: problem });
}

/** Apart from the schema, so that a stored version opens whatever becomes of the rules that it names. */
export function checkRuleChanges(current: Policy, { patterns, severities }: Policy): void {
  for (const [index, pattern] of patterns.entries()) {
    const what = `Pattern rule "${pattern.id}"`;
    if (patterns.findIndex(({ id }) => id === pattern.id) !== index) {
      refuse(`patterns.${index}.id`, what, 'Another pattern has this id. Give each its own.');
    }
    const problem = problemWith(pattern);
    if (problem) refuse(`patterns.${index}.expression`, what, problem);
  }
  for (const rule of Object.keys(severities).filter((id) => !Object.hasOwn(current.severities, id))) {
    if (rule === CUSTOM_PATTERN_RULE || !ruleById(rule)) {
      const problem = 'Name a built-in rule by its id. A pattern rule’s severity is set on the pattern.';
      refuse(`severities.${rule}`, `Severity of "${rule}"`, problem);
    }
  }
}
