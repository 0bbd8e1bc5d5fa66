// The portal imports this module, so nothing under it may start a thread or read a file.
import type { Rule } from '@/lib/audit/model/rule';
import { accessDrift } from './drift/access/rule';
import { catalogueDrift } from './drift/catalogue/rule';
import { sourceDrift } from './drift/source/rule';
import { crossServerReference } from './exfiltration/cross-server-reference/rule';
import { nameCollision } from './exfiltration/name-collision/rule';
import { exfiltrationPath } from './exfiltration/path/rule';
import { customPattern } from './poisoning/custom-pattern/rule';
import { hiddenText } from './poisoning/hidden-text/rule';
import { injectedInstructions } from './poisoning/injected-instructions/rule';
import { malformedTool } from './poisoning/malformed-tool/rule';
import { misleadingAnnotations } from './poisoning/misleading-annotations/rule';
import { modelOpinion } from './poisoning/model-opinion/rule';
import { openSchema } from './poisoning/open-schema/rule';
import { purposeMismatch } from './poisoning/purpose-mismatch/rule';
import { launchSettings } from './secrets/launch-settings/rule';

export const RULES: readonly Rule[] = [
  injectedInstructions,
  hiddenText,
  malformedTool,
  purposeMismatch,
  misleadingAnnotations,
  openSchema,
  customPattern,
  modelOpinion,
  catalogueDrift,
  accessDrift,
  sourceDrift,
  exfiltrationPath,
  nameCollision,
  crossServerReference,
  launchSettings,
];

export function ruleById(id: string): Rule | undefined {
  return RULES.find((rule) => rule.id === id);
}
