import { z } from 'zod';
import { requestRefusal } from '@/lib/access/request-guard';
import { config } from '@/lib/platform/config';
import { AppError, ERROR_STATUS, isAppError, parseOrRefuse } from '@/lib/platform/errors';
import { flagParam, idField, textField } from '@/lib/platform/fields';
import { log } from '@/lib/platform/log';
import { findApproved } from './find-approved';
import { readerOf, type Reader } from './reader';
import { responsesOf, type ServerResponse } from './server-json';

const MOST_PER_PAGE = 100;
const LIST = /^\/v0\.1\/servers\/?$/;
/** The slash in a name should come encoded, but proxies often decode it. */
const VERSIONS = /^\/v0\.1\/servers\/(.+?)\/versions(?:\/([^/]+))?\/?$/;

const HEADERS = {
  'cache-control': 'no-store',
  // Editors ask from a page of their own origin.
  'access-control-allow-origin': '*',
  'access-control-allow-methods': 'GET, OPTIONS',
  'access-control-allow-headers': 'Authorization, Content-Type',
};

const querySchema = z.object({
  cursor: idField.optional(),
  limit: z.coerce.number().int().min(1).default(30),
  search: textField(200).optional(),
  version: textField(255).optional(),
  updated_since: z.iso
    .datetime({ offset: true, error: 'Give an RFC 3339 time, as in 2026-01-31T09:00:00Z.' })
    .optional(),
  include_deleted: flagParam,
});
type Query = z.output<typeof querySchema>;

function queryOf(url: URL): Query {
  const given = Object.fromEntries([...url.searchParams].filter(([, value]) => value !== ''));
  // The plus of an offset arrives as a space unless it was encoded.
  return parseOrRefuse(querySchema, { ...given, updated_since: given.updated_since?.replace(' ', '+') });
}

function hasVersion({ server }: ServerResponse, version = 'latest'): boolean {
  return version === 'latest' || version === server.version;
}

async function list(reader: Reader, query: Query): Promise<object> {
  const { cursor, search, version, updated_since: since } = query;
  const limit = Math.min(query.limit, MOST_PER_PAGE);
  const found = await findApproved(reader, {
    ...{ cursor, search, limit: limit + 1 },
    updatedSince: since ? new Date(since) : undefined,
    // Whoever keeps a copy must hear of what has left the list.
    withWithdrawn: since !== undefined || query.include_deleted,
  });
  const page = found.slice(0, limit);
  const servers = (await responsesOf(page)).filter((response) => hasVersion(response, version));
  const nextCursor = found.length > limit ? page.at(-1)?.server.id : undefined;
  return { servers, metadata: { count: servers.length, nextCursor } };
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new AppError('invalid', 'The path has a broken percent-escape. URL-encode the name and the version.');
  }
}

async function dispatch(request: Request): Promise<object> {
  const refusal = requestRefusal(request, config().publicUrl);
  if (refusal) throw new AppError('forbidden', refusal);
  const reader = await readerOf(request);
  const url = new URL(request.url);
  const query = queryOf(url);
  if (LIST.test(url.pathname)) return list(reader, query);

  const [, name, version] = VERSIONS.exec(url.pathname) ?? [];
  if (!name) throw new AppError('not-found', 'There is no such route. Start at /v0.1/servers.');
  const found = await findApproved(reader, { name: decoded(name), limit: 1, withWithdrawn: query.include_deleted });
  const [response] = await responsesOf(found);
  if (!response || !hasVersion(response, version && decoded(version))) {
    throw new AppError('not-found', 'No server of this name and version is approved for you.');
  }
  return version ? response : { servers: [response], metadata: { count: 1 } };
}

function failure(error: unknown): Response {
  if (!isAppError(error)) log.error({ err: error }, 'A request for the approved servers failed');
  const [status, message] = isAppError(error)
    ? [ERROR_STATUS[error.code], error.message]
    : [500, 'Gatehouse failed on this request. Try again; its log has the cause.'];
  const headers = status === 401 ? { ...HEADERS, 'www-authenticate': 'Bearer' } : HEADERS;
  return Response.json({ error: message }, { status, headers });
}

/** Answers a request to /v0.1: the approved servers, as the read-only part of the MCP Registry API. */
export async function answerRegistry(request: Request): Promise<Response> {
  if (request.method === 'OPTIONS') return new Response(null, { status: 204, headers: HEADERS });
  return dispatch(request).then((body) => Response.json(body, { headers: HEADERS }), failure);
}
