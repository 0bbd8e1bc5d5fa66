import type { Rule } from '@/lib/audit/model/rule';
import { adminToken } from './admin-token/rule';
import { anonymousListingRule } from './anonymous-listing/rule';
import { crossTenant } from './cross-tenant/rule';
import { expiredToken } from './expired-token/rule';
import { forgedTokenRule } from './forged-token/rule';
import { guessableSessionRule } from './guessable-session/rule';
import { hostRule } from './host/rule';
import { inheritedCredentials } from './inherited-credentials/rule';
import { localCors } from './local-cors/rule';
import { localExposure } from './local-exposure/rule';
import { localListener } from './local-listener/rule';
import { localRebinding } from './local-rebinding/rule';
import { localSession } from './local-session/rule';
import { originRule } from './origin/rule';
import { pkceRule } from './pkce/rule';
import { privilegeEscalation } from './privilege-escalation/rule';
import { queryTokenRule } from './query-token/rule';
import { redirectUriRule } from './redirect-uri/rule';
import { refreshReuse } from './refresh-reuse/rule';
import { resourceMetadataRule } from './resource-metadata/rule';
import { revokedToken } from './revoked-token/rule';
import { scopesRule } from './scopes/rule';
import { serverMetadataRule } from './server-metadata/rule';
import { sessionCredentialRule } from './session-credential/rule';
import { sharedCredential } from './shared-credential/rule';
import { shortScope } from './short-scope/rule';
import { tlsRule } from './tls/rule';
import { wrongAudience } from './wrong-audience/rule';

export const BOUNDARY_RULES: Rule[] = [
  anonymousListingRule,
  forgedTokenRule,
  queryTokenRule,
  sessionCredentialRule,
  guessableSessionRule,
  originRule,
  hostRule,
  tlsRule,
  resourceMetadataRule,
  serverMetadataRule,
  pkceRule,
  redirectUriRule,
  scopesRule,
];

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

const LOCAL_RULES: Rule[] = [
  localRebinding,
  localCors,
  localExposure,
  localSession,
  localListener,
  inheritedCredentials,
  adminToken,
];

export const AUTH_RULES: Rule[] = [...BOUNDARY_RULES, ...MATRIX_RULES, ...LOCAL_RULES];
