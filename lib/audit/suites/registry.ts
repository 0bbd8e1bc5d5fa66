// The portal imports this module, so nothing under it may start a thread or read a file.
import type { Rule } from '@/lib/audit/model/rule';
import { launchSettings } from './secrets/launch-settings/rule';

export const RULES: readonly Rule[] = [launchSettings];

export function ruleById(id: string): Rule | undefined {
  return RULES.find((rule) => rule.id === id);
}
