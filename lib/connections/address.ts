import { authorize } from '@/lib/access/authorize';
import type { Permission } from '@/lib/access/permissions';
import type { OAuthOptions } from '@/lib/audit/collect/oauth/http';
import { isSignInError } from '@/lib/audit/collect/oauth/oauth-error';
import { SECRET_PLACEHOLDER, type Source, isReachedByUrl } from '@/lib/audit/model/launch';
import { requireActive, revisionOf, settingsOf, type LoadedServer } from '@/lib/inventory/load-server';
import type { Target } from '@/lib/inventory/revision-choice';
import { AppError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { readSettings } from '@/lib/settings/read-settings';

/** A renewal holds a lock for up to two requests, and must end well within a transaction's time. */
export const OAUTH_TIMEOUT_MS = 20_000;

/** Where a hosted server or agent is reached, less its secrets. Null for any other kind. */
export function addressOf(source: Source): URL | null {
  return isReachedByUrl(source) ? new URL(source.url.replace(SECRET_PLACEHOLDER, 'x')) : null;
}

export function addressOfRevision(revision: { settings: string }): URL | null {
  return addressOf(settingsOf(revision).source);
}

/** For changes that only make sense on a revision that is reached over the network. */
export function requireAddress(server: LoadedServer, target: Target, permission: Permission): URL {
  authorize(target.actor, permission, server);
  requireActive(server);
  const address = addressOfRevision(revisionOf(server, target.revision));
  if (address) return address;
  throw new AppError('conflict', `This is for hosted servers and agents, and ${server.name} is neither.`);
}

export async function portalOAuthOptions(): Promise<OAuthOptions> {
  return { allowedRanges: (await readSettings()).allowedRanges, timeoutMs: OAUTH_TIMEOUT_MS, surface: 'portal' };
}

/** Talks to an authorization server for a person, who is told why it failed. */
export async function withProvider<Result>(talk: (options: OAuthOptions) => Promise<Result>): Promise<Result> {
  try {
    return await talk(await portalOAuthOptions());
  } catch (error) {
    if (!isSignInError(error)) throw error;
    throw new AppError(error.fault === 'outage' ? 'unavailable' : 'conflict', storable(error.message));
  }
}
