import type { TokenKind } from '@/lib/audit/model/matrix';
import type { Method } from '@/lib/connections/schemas';

export const METHOD_LABELS: Record<Method, string> = {
  'authorization-code': 'In the browser',
  'client-credentials': 'Client credentials',
  headers: 'Static header',
};

export const TOKEN_LABELS: Record<TokenKind, string> = {
  valid: 'Valid',
  'cross-tenant': 'Cross-tenant',
  expired: 'Expired',
  revoked: 'Revoked',
  'wrong-audience': 'Wrong audience',
  'short-scope': 'Short of a scope',
};
