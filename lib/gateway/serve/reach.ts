import { logEvent } from '@/lib/calls/writer';
import { upstreamCredentials, type UpstreamCredentials } from '../credentials/upstream-credentials';
import { UNAVAILABLE, type Granted } from '../policy/access';
import { isTurnedAway, UpstreamFailure } from '../upstream/failures';
import type { About } from './events';
import { Refusal } from './refusal';
import type { Linked, Session } from './session';

async function credentialsFor(
  { caller, route }: Granted,
  { traceId, sessionId }: About,
  refused?: UpstreamCredentials,
): Promise<UpstreamCredentials> {
  const wanted = { audience: route.audience, settings: route.snapshot.settings };
  const found = await upstreamCredentials(caller, wanted, { refused, traceId, sessionId }).catch(() => null);
  if (!found || 'denial' in found) throw new Refusal(found?.denial ?? UNAVAILABLE);
  return found;
}

/**
 * Does something on a session's link. It tries once more only where the upstream cannot have acted: after a 401 that
 * a renewed token may cure, and after a 404 for a session that the upstream has forgotten.
 */
export async function reach<Result>(
  session: Session,
  granted: Granted,
  about: About,
  use: (linked: Linked, credentials: UpstreamCredentials) => Promise<Result>,
): Promise<Result> {
  let credentials = await credentialsFor(granted, about);
  for (let isLast = false; ; isLast = true) {
    let linked: Linked | undefined;
    try {
      linked = await session.link(granted, credentials);
      return await use(linked, credentials);
    } catch (error) {
      if (isTurnedAway(error)) {
        const { kind: credential, scope } = credentials;
        const event = { ...about, id: undefined, credential, scope, errorClass: error.errorClass };
        logEvent({ ...event, kind: 'downstream-authorization', outcome: 'denied' });
      }
      if (isLast || !(error instanceof UpstreamFailure)) throw error;
      if (error.status === 404 && linked && !linked.link.modern) await linked.link.close();
      else if (error.status === 401) {
        const refused = credentials;
        credentials = await credentialsFor(granted, about, refused);
        if (credentials.credentials.headers.authorization === refused.credentials.headers.authorization) throw error;
      } else throw error;
    }
  }
}
