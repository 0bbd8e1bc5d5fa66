// The portal imports this module, so nothing under it may start a thread or read a file.
import type { Rule } from '@/lib/audit/model/rule';
import { accessDrift } from './drift/access/rule';
import { catalogueDrift } from './drift/catalogue/rule';
import { sourceDrift } from './drift/source/rule';
import { hiddenText } from './poisoning/hidden-text/rule';
import { injectedInstructions } from './poisoning/injected-instructions/rule';
import { malformedTool } from './poisoning/malformed-tool/rule';
import { launchSettings } from './secrets/launch-settings/rule';

export const RULES: readonly Rule[] = [
  injectedInstructions,
  hiddenText,
  malformedTool,
  catalogueDrift,
  accessDrift,
  sourceDrift,
  launchSettings,
];

export function ruleById(id: string): Rule | undefined {
  return RULES.find((rule) => rule.id === id);
}
