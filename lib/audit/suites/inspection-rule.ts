import type { Facts, InspectionPart } from '@/lib/audit/model/inspection';
import type { Rule, RuleInput } from '@/lib/audit/model/rule';
import { isObserved, type Unobserved } from '@/lib/audit/model/unobserved';

interface InspectionRule<Part extends InspectionPart> extends Omit<Rule, 'reads' | 'check'> {
  /** Besides the part. */
  reads?: Rule['reads'];
  check(facts: Facts<Part>, input: RuleInput): ReturnType<Rule['check']>;
}

const NOT_INSPECTED = { notApplicable: 'The server’s package was not inspected.' };

/** A rule over one part of an inspection. Where that is missing, it gives the reason as its outcome. */
export function inspectionRule<Part extends InspectionPart>(
  part: Part,
  { reads = [], check, ...rule }: InspectionRule<Part>,
): Rule {
  return {
    ...rule,
    reads: [part, ...reads],
    check(input) {
      const facts = input[part] as Facts<Part> | Unobserved | undefined;
      return isObserved<Facts<Part>>(facts) ? check(facts, input) : (facts ?? NOT_INSPECTED);
    },
  };
}
