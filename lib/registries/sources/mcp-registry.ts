import semver from 'semver';
import { OFFICIAL_META, serverJsonEntry, unwrapped } from '@/lib/audit/import/formats/server-json';
import { scalarText, textAt, valueAt } from '@/lib/audit/import/values';
import { listIn, pathOf, urlAt, type Fetcher, type Listed } from './source';

interface Release extends Listed {
  isLatest: boolean;
  version: string | null;
}

const metaOf = (item: unknown, key: string): unknown =>
  valueAt(item, '_meta', OFFICIAL_META, key) ?? valueAt(item, key);

function releaseOf(item: unknown): Release {
  const server = unwrapped(item);
  const { name, qualifier, readAll } = serverJsonEntry(item);
  const isLatest = metaOf(item, 'isLatest') === true;
  const version = semver.valid(textAt(server, 'version'), { loose: true });
  return {
    ...{ name: textAt(server, 'name'), qualifier, isLatest, version },
    content: [valueAt(server, 'packages'), valueAt(server, 'remotes')],
    // Not every registry heeds `version=latest`.
    outranks(other: Release) {
      if (isLatest !== other.isLatest) return isLatest;
      return !version || !other.version || semver.gte(version, other.version);
    },
    read: () => readAll().map((draft) => ({ ...draft, name })),
  };
}

/** Most page by cursor, where an empty one is the end. ToolHive's built-in registry numbers its pages. */
function nextQuery(metadata: unknown, seen: number): [name: string, value: string] | null {
  const cursor = scalarText(valueAt(metadata, 'nextCursor') ?? valueAt(metadata, 'next_cursor'));
  if (cursor) return ['cursor', cursor];
  const [page, total] = [valueAt(metadata, 'page'), valueAt(metadata, 'total')];
  return typeof page === 'number' && typeof total === 'number' && seen < total ? ['page', String(page + 1)] : null;
}

function listPath(path: string): string {
  if (/\/servers$|\.json$/.test(path)) return path;
  return /\/v0(?:\.\d+)?$/.test(path) ? `${path}/servers` : `${path}/v0.1/servers`;
}

export async function* mcpRegistry(address: URL, fetcher: Fetcher): AsyncIterable<Listed[]> {
  const url = urlAt(address, listPath(pathOf(address)), { limit: '100', version: 'latest' });
  for (let seen = 0; ;) {
    const reply = await fetcher.json(url);
    const items = listIn(reply, 'servers');
    yield items.filter((item) => metaOf(item, 'status') !== 'deleted').map(releaseOf);
    const next = nextQuery(valueAt(reply, 'metadata'), (seen += items.length));
    if (!next) return;
    url.searchParams.set(...next);
  }
}
