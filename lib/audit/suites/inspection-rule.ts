import type { AccessPart } from '@/lib/audit/model/access';
import type { InspectionPart } from '@/lib/audit/model/inspection';
import type { Rule, RuleInput } from '@/lib/audit/model/rule';
import { isObserved, type Unobserved } from '@/lib/audit/model/unobserved';

type Part = InspectionPart | AccessPart;
type Facts<Of extends Part> = Exclude<RuleInput[Of], Unobserved | undefined>;

interface ObservedRule<Of extends Part> extends Omit<Rule, 'reads' | 'check'> {
  /** Besides the part. */
  reads?: Rule['reads'];
  check(facts: Facts<Of>, input: RuleInput): ReturnType<Rule['check']>;
}

const NOT_COLLECTED = { notApplicable: 'This audit did not look at it.' };

/** A rule over one part of an inspection or an access probe. Where that is missing, the reason is its outcome. */
export function inspectionRule<Of extends Part>(part: Of, { reads = [], check, ...rule }: ObservedRule<Of>): Rule {
  return {
    ...rule,
    reads: [part, ...reads],
    check(input) {
      const facts: object | undefined = input[part];
      return isObserved(facts)
        ? check(facts as Facts<Of>, input)
        : ((facts as Unobserved | undefined) ?? NOT_COLLECTED);
    },
  };
}
