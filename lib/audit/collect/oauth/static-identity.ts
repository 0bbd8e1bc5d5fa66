import { now } from '@/lib/platform/clock';
import { isLongExpired } from './renew';
import type { SuppliedTokens, TestIdentity, Who } from './test-identity';
import { claimsOf } from './token-requests';

function expiryOf(headers: Record<string, string>): number | null {
  const claims = Object.values(headers).map((value) => claimsOf(value.trim().replace(/^Bearer\s+/i, '')));
  const exp = claims.find((one) => one !== null)?.exp;
  return typeof exp === 'number' ? exp * 1000 : null;
}

export function staticIdentity(who: Who, headers: Record<string, string>, supplied: SuppliedTokens = {}): TestIdentity {
  return {
    ...{ name: who.name, role: who.role, tenant: who.tenant },
    headers: async () => headers,
    revocationCost: async () => 'none',
    async badToken({ kind }) {
      const given = supplied[kind];
      if (!given) return { untested: `no ${kind} token is supplied` };
      const expiresAt = expiryOf(given);
      if (expiresAt !== null && kind === 'expired' && !isLongExpired({ expiresAt })) {
        return { untested: 'the supplied token has not been expired for five minutes yet' };
      }
      if (expiresAt !== null && kind !== 'expired' && expiresAt <= now().getTime()) {
        return { untested: 'the supplied token has expired, so a refusal would prove nothing' };
      }
      // Whatever else the identity sends stays, so that only the token differs.
      const pairs = [...Object.entries(headers), ...Object.entries(given)];
      return { headers: Object.fromEntries(pairs.map(([name, value]) => [name.toLowerCase(), value])) };
    },
  };
}
