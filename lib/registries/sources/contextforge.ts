import { refuse, type Pair } from '@/lib/audit/import/draft';
import { remoteSource, transportOf } from '@/lib/audit/import/launch/remote';
import { listAt, scalarText, textAt, valueAt } from '@/lib/audit/import/values';
import { isAppError } from '@/lib/platform/errors';
import { listIn, pathOf, seenFrom, urlAt, type Fetcher, type Listed } from './source';

const QUERY = { include_pagination: 'true', limit: '500' };

/** Only the names: the values are masked, and are ContextForge's own. */
function headerNamesOf(gateway: unknown): string[] {
  const type = textAt(gateway, 'authType', 'auth_type');
  if (type === 'bearer' || type === 'basic') return ['Authorization'];
  const named = listAt(gateway, 'authHeaders', 'auth_headers').map((header) => textAt(header, 'key'));
  return [...named, textAt(gateway, 'authHeaderKey', 'auth_header_key')].flatMap((name) => name ?? []);
}

function gatewayOf(gateway: unknown, address: URL): Listed {
  const [name, url, transport] = [textAt(gateway, 'name'), textAt(gateway, 'url'), textAt(gateway, 'transport')];
  const headers = headerNamesOf(gateway).map((header): Pair => [header, null]);
  return {
    name,
    id: scalarText(valueAt(gateway, 'id')) ?? url,
    content: [url, transport],
    read: () => [
      {
        source: remoteSource(seenFrom(address, url ?? refuse('The gateway has no "url".')), transportOf(transport)),
        ...{ name, headers, description: textAt(gateway, 'description') },
      },
    ],
  };
}

async function firstPage(address: URL, fetcher: Fetcher): Promise<{ url: URL; reply: unknown }> {
  const path = pathOf(address);
  const read = async (url: URL) => ({ url, reply: await fetcher.json(url) });
  if (path.endsWith('/gateways')) return read(urlAt(address, path, QUERY));
  const base = path.replace(/\/(?:v1|admin)$/, '');
  return read(urlAt(address, `${base}/v1/gateways`, QUERY)).catch((error: unknown) => {
    // Older releases have no prefix.
    if (isAppError(error) && error.code === 'not-found') return read(urlAt(address, `${base}/gateways`, QUERY));
    throw error;
  });
}

/** Its "gateways" are the real upstreams. Its "servers" are only views of their tools. */
export async function* contextForge(address: URL, fetcher: Fetcher): AsyncIterable<Listed[]> {
  const { url, reply: first } = await firstPage(address, fetcher);
  for (let reply = first; ; reply = await fetcher.json(url)) {
    yield listIn(reply, 'gateways').map((gateway) => gatewayOf(gateway, address));
    const cursor = textAt(reply, 'nextCursor', 'next_cursor');
    if (!cursor) return;
    url.searchParams.set('cursor', cursor);
  }
}
