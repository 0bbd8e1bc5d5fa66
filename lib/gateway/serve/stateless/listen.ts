import { INVALID_PARAMS, SUBSCRIPTION_ID_META_KEY } from '@modelcontextprotocol/client';
import { isObject } from '@/lib/audit/snapshot/json';
import { RpcError } from '../../rpc';
import { capabilitiesOf, withLink } from '../answer';
import type { Incoming } from '../incoming';
import { refusalError } from '../refusal';
import type { Reply } from '../reply';
import type { Listener } from '../session';

const LISTS = ['tools', 'prompts', 'resources'];

/** Serves `subscriptions/listen`: a stream of the changes that the client asked for, and no others. */
export async function listen(incoming: Incoming, reply: Reply): Promise<void> {
  const { id, session } = incoming;
  const filter = incoming.params.notifications;
  const asked = isObject(filter) && (filter.resourceSubscriptions ?? []);
  if (!isObject(filter) || !Array.isArray(asked) || !asked.every((uri) => typeof uri === 'string')) {
    throw new RpcError(INVALID_PARAMS, 'Invalid params: notifications must say what to listen for.');
  }
  const { lists, uris } = await withLink(incoming, async ({ link }) => {
    const offered = capabilitiesOf(link);
    const watched = link.offers('resources', 'subscribe') ? [...new Set(asked)] : [];
    await session.subscribe(link, watched, 1);
    reply.onClose(() => void session.subscribe(session.current?.linked?.link ?? link, watched, -1).catch(() => {}));
    return { lists: LISTS.filter((list) => filter[`${list}ListChanged`] === true && offered[list]), uris: watched };
  });

  const _meta = { [SUBSCRIPTION_ID_META_KEY]: id };
  const notifications = {
    ...Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])),
    ...(uris.length > 0 && { resourceSubscriptions: uris }),
  };
  reply.notify('notifications/subscriptions/acknowledged', { notifications, _meta });
  const listener: Listener = {
    notify(method, params) {
      const isWanted =
        method === 'notifications/resources/updated'
          ? uris.includes(params.uri as string)
          : lists.some((list) => method === `notifications/${list}/list_changed`);
      if (isWanted) reply.notify(method, { ...params, _meta });
    },
    end: (denial) =>
      reply.end(denial ? { id, error: refusalError(denial, null) } : { id, result: { resultType: 'complete', _meta } }),
  };
  if (lists.length + uris.length === 0) return listener.end();
  session.listeners.add(listener);
  reply.onClose(() => session.listeners.delete(listener));
}
