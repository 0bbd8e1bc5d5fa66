import type { Rule } from '@/lib/audit/model/rule';
import { adminToken } from './admin-token/rule';
import { inheritedCredentials } from './inherited-credentials/rule';
import { localCors } from './local-cors/rule';
import { localExposure } from './local-exposure/rule';
import { localListener } from './local-listener/rule';
import { localRebinding } from './local-rebinding/rule';
import { localSession } from './local-session/rule';

export const LOCAL_RULES: Rule[] = [
  localRebinding,
  localCors,
  localExposure,
  localSession,
  localListener,
  inheritedCredentials,
  adminToken,
];
