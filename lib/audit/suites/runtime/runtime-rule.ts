import { isBehaviour, type Behaviour } from '@/lib/audit/model/behaviour';
import type { Rule, RuleInput } from '@/lib/audit/model/rule';

interface RuntimeRule extends Omit<Rule, 'suite' | 'reads' | 'check'> {
  /** Besides the behaviour. */
  reads?: Rule['reads'];
  check(behaviour: Behaviour, input: RuleInput): ReturnType<Rule['check']>;
}

export const NOT_OBSERVED = { notApplicable: 'The server was not run in the sandbox.' };

/** A rule over observed behaviour. Where there is none, it gives the reason as its outcome. */
export function runtimeRule({ reads = [], check, ...rule }: RuntimeRule): Rule {
  return {
    ...rule,
    suite: 'runtime',
    reads: ['behaviour', ...reads],
    check: (input) =>
      isBehaviour(input.behaviour) ? check(input.behaviour, input) : (input.behaviour ?? NOT_OBSERVED),
  };
}
