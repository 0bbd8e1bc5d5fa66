import type { Grant, GrantStore } from '@/lib/audit/collect/oauth/grant';
import { canRenew, currentGrant } from '@/lib/audit/collect/oauth/renew';
import { logEvent } from '@/lib/calls/writer';
import { portalOAuthOptions } from '@/lib/connections/address';
import { grantStore, scopesOf } from '@/lib/connections/grant-store';
import { now } from '@/lib/platform/clock';
import { scopeText, type CredentialEvent } from './credential-event';

type About = Omit<CredentialEvent, 'kind' | 'outcome'>;

export const hasExpired = ({ token }: Grant): boolean => token.expiresAt !== null && token.expiresAt <= now().getTime();
export const isDue = (grant: Grant): boolean =>
  hasExpired(grant) || (canRenew(grant) && grant.renewAt <= now().getTime());

function logRenewal(about: About, before: Grant, after: Grant): void {
  const scope = scopeText(scopesOf(after));
  const renewed = after.token !== before.token;
  const errorClass = renewed ? null : after.lapsed ? 'sign-in-lapsed' : 'provider-unavailable';
  logEvent({ ...about, kind: 'token-refresh', outcome: renewed ? 'ok' : 'error', errorClass, scope });
  if (scopesOf(before).join(' ') !== scopesOf(after).join(' ')) {
    logEvent({ ...about, kind: 'scope-change', outcome: 'ok', scope });
  }
}

/** Renews under the connection's lock, and logs it unless another process got there first. */
export async function renewGrant(connectionId: string, about: About, refused?: string): Promise<Grant> {
  const store = grantStore(connectionId);
  let change: [Grant, Grant] | undefined;
  const watched: GrantStore = {
    read: store.read,
    update: (renew) =>
      store.update(async (before) => {
        const after = await renew(before);
        change = [before, after];
        return after;
      }),
  };
  let failed = true;
  try {
    const grant = await currentGrant(watched, await portalOAuthOptions(), refused);
    failed = isDue(grant);
    return grant;
  } finally {
    if (change && (failed || change[0] !== change[1])) logRenewal(about, ...change);
  }
}
