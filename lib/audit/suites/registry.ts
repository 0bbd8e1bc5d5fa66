// The portal imports this module, so nothing under it may start a thread or read a file.
import type { Rule } from '@/lib/audit/model/rule';
import { A2A_RULES } from './a2a/rules';
import { AUTH_RULES } from './auth/rules';
import { CONTAINER_RULES } from './container/rules';
import { DEPENDENCIES_RULES } from './dependencies/rules';
import { DRIFT_RULES } from './drift/rules';
import { EXFILTRATION_RULES } from './exfiltration/rules';
import { POISONING_RULES } from './poisoning/rules';
import { PROVENANCE_RULES } from './provenance/rules';
import { RUNTIME_RULES } from './runtime/rules';
import { SECRETS_RULES } from './secrets/rules';
import { SOURCE_RULES } from './source/rules';
import { SYNTHETIC_RULES } from './synthetic/rules';
import { TELEMETRY_RULES } from './telemetry/rules';

/** The rules that an audit runs. */
export const RULES: readonly Rule[] = [
  ...POISONING_RULES,
  ...DRIFT_RULES,
  ...EXFILTRATION_RULES,
  ...RUNTIME_RULES,
  ...PROVENANCE_RULES,
  ...DEPENDENCIES_RULES,
  ...SECRETS_RULES,
  ...SOURCE_RULES,
  ...CONTAINER_RULES,
  ...AUTH_RULES,
  ...A2A_RULES,
];

/** With those that judge live traffic, apart from any audit. */
export const ALL_RULES: readonly Rule[] = [...RULES, ...SYNTHETIC_RULES, ...TELEMETRY_RULES];

const BY_ID = new Map(ALL_RULES.map((rule) => [rule.id, rule]));

export function ruleById(id: string): Rule | undefined {
  return BY_ID.get(id);
}
