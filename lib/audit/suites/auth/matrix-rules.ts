import type { Rule } from '@/lib/audit/model/rule';
import { crossTenant } from './cross-tenant/rule';
import { expiredToken } from './expired-token/rule';
import { privilegeEscalation } from './privilege-escalation/rule';
import { refreshReuse } from './refresh-reuse/rule';
import { revokedToken } from './revoked-token/rule';
import { sharedCredential } from './shared-credential/rule';
import { shortScope } from './short-scope/rule';
import { wrongAudience } from './wrong-audience/rule';

export const MATRIX_RULES: Rule[] = [
  expiredToken,
  revokedToken,
  wrongAudience,
  shortScope,
  crossTenant,
  privilegeEscalation,
  sharedCredential,
  refreshReuse,
];
