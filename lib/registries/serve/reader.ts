import { authorize } from '@/lib/access/authorize';
import { can } from '@/lib/access/permissions';
import { actorOfToken, bearerToken } from '@/lib/access/tokens';
import { isInAudience, type Audience } from '@/lib/gateway/callers/audience';
import { authenticate } from '@/lib/gateway/callers/authenticate';
import { db } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';

/** Whether whoever asks may see a server that has this audience. */
export type Reader = (audience: Audience) => boolean;

/** Never by cookie, which is what makes it safe to let pages of any origin ask. */
export async function readerOf(request: Request): Promise<Reader> {
  const token = bearerToken(request) ?? '';
  const caller = await authenticate(token);
  if (caller) return (audience) => isInAudience(caller, audience);

  const actor = token ? await actorOfToken(token) : null;
  if (!actor) {
    const message = 'Send a valid gateway token or API token as "Authorization: Bearer …". Create one under Account.';
    throw new AppError('unauthenticated', message);
  }
  authorize(actor, 'fleet:read');
  // Those who choose the audiences need the whole list, to copy it into another registry.
  if (can({ ...actor, token: null }, 'stages:decide')) return () => true;
  const { groups } = await db().user.findUniqueOrThrow({ where: { id: actor.id }, select: { groups: true } });
  return (audience) => isInAudience({ kind: 'person', id: actor.id, groups, synthetic: false, passes: [] }, audience);
}
