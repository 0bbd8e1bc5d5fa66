import type { Rule } from '@/lib/audit/model/rule';
import { anonymousListingRule } from './anonymous-listing/rule';
import { forgedTokenRule } from './forged-token/rule';
import { guessableSessionRule } from './guessable-session/rule';
import { hostRule } from './host/rule';
import { originRule } from './origin/rule';
import { pkceRule } from './pkce/rule';
import { queryTokenRule } from './query-token/rule';
import { redirectUriRule } from './redirect-uri/rule';
import { resourceMetadataRule } from './resource-metadata/rule';
import { scopesRule } from './scopes/rule';
import { serverMetadataRule } from './server-metadata/rule';
import { sessionCredentialRule } from './session-credential/rule';
import { tlsRule } from './tls/rule';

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
