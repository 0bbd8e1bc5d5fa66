import type { Actor } from '@/lib/access/permissions';
import { followEvents } from '@/lib/alerts/follow-events';
import { transaction, type Tx } from '@/lib/platform/db';
import { log } from '@/lib/platform/log';
import { appendEvents, type PendingEvent } from './append-events';
import type { EventPayload, EventType } from './events';

export interface Author {
  id: string | null;
  name: string;
  token?: Actor['token'];
}

export const GATEHOUSE: Author = { id: null, name: 'Gatehouse' };

export function nameOf({ name, token }: Author): string {
  return token ? `${name} (token ${token.name})` : name;
}

/** One transaction, with the trail events that describe it. */
export interface Work {
  tx: Tx;
  author: Author;
  record<Type extends EventType>(type: Type, serverId: string | null, payload: EventPayload<Type>): void;
  /** For effects outside the database. A failure is only logged, so a sweep must be able to make up for it. */
  afterCommit(effect: () => Promise<void>): void;
  /** The same transaction, for a consequence that is not the author's own act. */
  by(author: Author): Work;
}

/** Every change goes through here. Its events are written last, which keeps the lock on the chain's head short. */
export async function doWork<Result>(author: Author, change: (work: Work) => Promise<Result>): Promise<Result> {
  const events: PendingEvent[] = [];
  const effects: (() => Promise<void>)[] = [];
  const workBy = (tx: Tx, who: Author): Work => {
    const actorName = nameOf(who);
    return {
      tx,
      author: who,
      record: (type, serverId, payload) => events.push({ type, serverId, payload, actorId: who.id, actorName }),
      afterCommit: (effect) => effects.push(effect),
      by: (other) => workBy(tx, other),
    };
  };
  const result = await transaction(async (tx) => {
    const value = await change(workBy(tx, author));
    await followEvents(tx, events);
    await appendEvents(tx, events);
    return value;
  });

  for (const effect of effects) {
    await effect().catch((error: unknown) => log.warn({ err: error }, 'A follow-up failed; the next sweep retries it'));
  }
  return result;
}
