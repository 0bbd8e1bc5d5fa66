import type { Rule } from '@/lib/audit/model/rule';
import { catalogueChange } from './catalogue-change/rule';
import { crash } from './crash/rule';
import { credentialLeak } from './credential-leak/rule';
import { decoyAccess } from './decoy-access/rule';
import { errorLeak } from './error-leak/rule';
import { foreignId } from './foreign-id/rule';
import { installScript } from './install-script/rule';
import { internalRequest } from './internal-request/rule';
import { missingValidation } from './missing-validation/rule';
import { optionInjection } from './option-injection/rule';
import { pathEscape } from './path-escape/rule';
import { readOnlyWrite } from './read-only-write/rule';
import { resultInstructions } from './result-instructions/rule';
import { shellInjection } from './shell-injection/rule';
import { symlinkEscape } from './symlink-escape/rule';
import { undeclaredDestination } from './undeclared-destination/rule';
import { undeclaredProcess } from './undeclared-process/rule';
import { unlistedTool } from './unlisted-tool/rule';
import { untestedTool } from './untested-tool/rule';
import { untrustedContent } from './untrusted-content/rule';

export const RUNTIME_RULES: Rule[] = [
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
];
