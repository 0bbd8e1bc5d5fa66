import type { RefreshReuse } from '@/lib/audit/model/matrix';
import type { GrantStore } from './grant';
import type { OAuthOptions } from './http';
import { isSignInError } from './oauth-error';
import { askAgain, currentGrant, withIssued } from './renew';

type Result = Omit<RefreshReuse, 'identity'>;

const untested = (why: string): Result => ({ actual: 'not-tested', detail: why });

/**
 * Uses a refresh token three times at most. The first is the control. A provider may forgive the token just before
 * the current one, for a client that missed an answer, so the one that is replayed is two rotations old.
 */
export async function reuseRefreshToken(store: GrantStore, options: OAuthOptions): Promise<Result> {
  const { client, refreshToken } = await store.read();
  if (!refreshToken) return untested('it has no refresh token');
  if (client.secret) return untested('only a public client’s refresh tokens must rotate');
  await currentGrant(store, options);

  let used: string | undefined;
  const refresh = () =>
    store.update(async (grant) => {
      used ??= grant.refreshToken;
      return withIssued(grant, await askAgain(grant, {}, options));
    });
  await refresh();
  if ((await refresh()).refreshToken === used) {
    return { actual: 'allowed', detail: 'The refresh token is never replaced, and worked twice.', rotates: false };
  }

  let result: Result = { actual: 'allowed', detail: 'A refresh token worked after it was replaced.', rotates: true };
  await store.update(async (grant) => {
    try {
      return withIssued(grant, await askAgain({ ...grant, refreshToken: used }, {}, options));
    } catch (error) {
      if (!isSignInError(error)) throw error;
      result = { actual: error.fault === 'refused' ? 'refused' : 'inconclusive', detail: error.message, rotates: true };
      // The provider may have ended the whole sign-in, which the next renewal finds out.
      return { ...grant, renewAt: 0 };
    }
  });
  return result;
}
