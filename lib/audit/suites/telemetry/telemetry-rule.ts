import type { Rule, RuleInput } from '@/lib/audit/model/rule';
import type { Telemetry } from '@/lib/audit/model/telemetry';

interface TelemetryRule extends Omit<Rule, 'suite' | 'reads' | 'check'> {
  check(telemetry: Telemetry, input: RuleInput): ReturnType<Rule['check']>;
}

/** Counts belong in a finding's message: in its evidence, each new call would end its triage. */
export function telemetryRule({ check, ...rule }: TelemetryRule): Rule {
  return {
    ...rule,
    suite: 'telemetry',
    reads: ['telemetry', 'settings'],
    check: (input) => (input.telemetry ? check(input.telemetry, input) : { notApplicable: 'No call is logged.' }),
  };
}
