// The portal imports this module, so nothing under it may start a thread or read a file.
import type { Rule } from '@/lib/audit/model/rule';
import { accessDrift } from './drift/access/rule';
import { behaviourDrift } from './drift/behaviour/rule';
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
import { catalogueChange } from './runtime/catalogue-change/rule';
import { crash } from './runtime/crash/rule';
import { credentialLeak } from './runtime/credential-leak/rule';
import { decoyAccess } from './runtime/decoy-access/rule';
import { errorLeak } from './runtime/error-leak/rule';
import { foreignId } from './runtime/foreign-id/rule';
import { installScript } from './runtime/install-script/rule';
import { internalRequest } from './runtime/internal-request/rule';
import { missingValidation } from './runtime/missing-validation/rule';
import { optionInjection } from './runtime/option-injection/rule';
import { pathEscape } from './runtime/path-escape/rule';
import { readOnlyWrite } from './runtime/read-only-write/rule';
import { resultInstructions } from './runtime/result-instructions/rule';
import { shellInjection } from './runtime/shell-injection/rule';
import { symlinkEscape } from './runtime/symlink-escape/rule';
import { undeclaredDestination } from './runtime/undeclared-destination/rule';
import { undeclaredProcess } from './runtime/undeclared-process/rule';
import { unlistedTool } from './runtime/unlisted-tool/rule';
import { untestedTool } from './runtime/untested-tool/rule';
import { untrustedContent } from './runtime/untrusted-content/rule';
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
  behaviourDrift,
  exfiltrationPath,
  nameCollision,
  crossServerReference,
  shellInjection,
  optionInjection,
  pathEscape,
  symlinkEscape,
  internalRequest,
  foreignId,
  missingValidation,
  decoyAccess,
  credentialLeak,
  undeclaredDestination,
  undeclaredProcess,
  installScript,
  readOnlyWrite,
  errorLeak,
  crash,
  catalogueChange,
  unlistedTool,
  untrustedContent,
  resultInstructions,
  untestedTool,
  launchSettings,
];

export function ruleById(id: string): Rule | undefined {
  return RULES.find((rule) => rule.id === id);
}
