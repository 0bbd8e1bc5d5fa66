import { describeBounds } from '@/components/findings/describe-bounds';
import { countOf } from '@/components/ui/format';
import { expressionText, ruleIdOfPattern, type CustomPattern } from '@/lib/audit/model/custom-pattern';
import { KIND_LABELS } from '@/lib/inventory/kinds';
import { DEPLOYED_STAGES, STAGE_LABELS, stageName, type DeployedStage } from '@/lib/inventory/stages';
import { ROW_IDS, ROWS } from '@/lib/policy/rows';
import type { Policy } from '@/lib/policy/schemas';
import { PERIOD_GROUPS } from './periods';

export type Override = Policy['overrides'][number];
export type RowStage = DeployedStage | 'never';

export function rowStageLabel(from: RowStage): string {
  return from === 'never' ? 'Not required' : `From ${stageName(from)}`;
}

export function describeOverride({ kinds, tiers, rows, approvers }: Override): string {
  const kind = kinds.map((each) => KIND_LABELS[each]).join(' or ') || 'Any kind';
  const effects = [
    ...ROW_IDS.flatMap((id) => (rows[id] ? `${ROWS[id].title}: ${rowStageLabel(rows[id]).toLowerCase()}.` : [])),
    ...DEPLOYED_STAGES.flatMap((stage) =>
      approvers[stage] ? `Approvers for ${stageName(stage)}: ${approvers[stage]}.` : [],
    ),
  ];
  return `${kind}, ${tiers.join(' or ') || 'any'} risk. ${effects.join(' ') || 'Changes nothing.'}`;
}

function patternStatements(pattern: CustomPattern): (readonly [string, string])[] {
  const { id, title, severity, why, example, remedy } = pattern;
  return Object.entries({ title, pattern: expressionText(pattern), severity, why, example, remedy })
    .filter(([, text]) => text !== '')
    .map(([part, text]) => [`${ruleIdOfPattern(id)}: ${part}`, text]);
}

function statements(policy: Policy): Map<string, string> {
  return new Map([
    ...ROW_IDS.map((id) => [ROWS[id].title, rowStageLabel(policy.rows[id] ?? ROWS[id].from)] as const),
    ...DEPLOYED_STAGES.map((stage) => [`${STAGE_LABELS[stage]} approvers`, String(policy.approvers[stage])] as const),
    ...PERIOD_GROUPS.flatMap(({ periods }) => periods).map(
      ({ label, read, unit }) => [label, countOf(read(policy), unit)] as const,
    ),
    ['Outside sources', policy.requireOutside ? 'Required' : 'Not required'],
    ['Automatic suspension', policy.autoSuspend.enabled ? 'On' : 'Off'],
    ['Automatic suspensions in a sweep', String(policy.autoSuspend.perSweep)],
    ...policy.overrides.map((override, index) => [`Override ${index + 1}`, describeOverride(override)] as const),
    ...policy.patterns.flatMap(patternStatements),
    ...Object.entries(policy.severities).map(
      ([rule, bounds]) => [`Severity of ${rule}`, describeBounds(bounds)] as const,
    ),
  ]);
}

/** What differs between two policies, in the words of the form. */
export function policyChanges(before: Policy, after: Policy): { field: string; before?: string; after?: string }[] {
  const [was, is] = [statements(before), statements(after)];
  return [...new Set([...was.keys(), ...is.keys()])]
    .map((field) => ({ field, before: was.get(field), after: is.get(field) }))
    .filter((change) => change.before !== change.after);
}
