import { randomUUID } from 'node:crypto';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { requestRefusal } from '@/lib/access/request-guard';
import { actorOfToken, bearerToken } from '@/lib/access/tokens';
import type { RevisionChoice } from '@/lib/inventory/revision-choice';
import { config } from '@/lib/platform/config';
import { AppError, ERROR_STATUS, isAppError, parseOrRefuse } from '@/lib/platform/errors';
import { log } from '@/lib/platform/log';
import { CSV_TYPE, csvFilename } from '@/lib/sheets/csv';
import { listAsCsv, wantsCsv } from './answer-csv';
import { openApiDocument } from './openapi';
import { download, nothing, type Download, type Operation } from './operation';
import { readBody, readQuery } from './read-input';
import { API_ROOT, findRoute } from './routes';

type SessionReader = () => Promise<Actor | null>;

const NO_STORE = { 'cache-control': 'no-store' };
const NOBODY: Actor = { id: '', name: 'Nobody', email: '', role: 'viewer', token: { name: '', scopes: [] } };

async function authenticate(request: Request, readSession: SessionReader): Promise<Actor> {
  const bearer = bearerToken(request);
  const actor = bearer ? await actorOfToken(bearer) : await readSession();
  if (actor) return actor;
  throw new AppError(
    'unauthenticated',
    bearer
      ? 'This API token is unknown, expired or revoked. Create one on the Account page.'
      : 'Sign in, or send an API token as "Authorization: Bearer …".',
  );
}

/** Always an attachment of no particular type, so that a browser never renders what someone uploaded. */
function attachment({ filename, bytes }: Download): Response {
  const encoded = encodeURIComponent(filename).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return new Response(new Uint8Array(bytes), {
    headers: {
      ...NO_STORE,
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename="${filename.replace(/[^\w. -]/g, '_')}"; filename*=UTF-8''${encoded}`,
    },
  });
}

function replyTo(operation: Operation, result: unknown): Response {
  if (operation.reply === nothing) return new Response(null, { status: 204, headers: NO_STORE });
  if (operation.reply === download) return attachment(result as Download);
  // Parsing drops whatever the schema does not name, so a stored field cannot leak by accident.
  return Response.json(operation.reply.parse(result), { status: operation.status ?? 200, headers: NO_STORE });
}

function failure(error: unknown): Response {
  if (isAppError(error)) {
    const { code, message, fields } = error;
    const headers = code === 'unauthenticated' ? { ...NO_STORE, 'www-authenticate': 'Bearer' } : NO_STORE;
    return Response.json({ error: { code, message, fields } }, { status: ERROR_STATUS[code], headers });
  }
  const reference = randomUUID().slice(0, 8);
  log.error({ err: error, reference }, 'An API request failed');
  const message = `Gatehouse failed on this request. Try again; its log has the cause under ${reference}.`;
  return Response.json({ error: { code: 'internal', message } }, { status: 500, headers: NO_STORE });
}

async function dispatch(request: Request, readSession: SessionReader): Promise<Response> {
  const refusal = requestRefusal(request, config().publicUrl);
  if (refusal) throw new AppError('forbidden', refusal);

  const url = new URL(request.url);
  const route = findRoute(request.method, url.pathname);
  if (route instanceof AppError) {
    await authenticate(request, readSession);
    if (url.pathname !== `${API_ROOT}/openapi.json` || request.method !== 'GET') throw route;
    return Response.json(openApiDocument(), { headers: NO_STORE });
  }

  const { operation, params, sheet } = route;
  const actor = operation.permission === 'link-holder' ? NOBODY : await authenticate(request, readSession);
  if (operation.permission !== 'link-holder') authorize(actor, operation.permission);

  const query = readQuery(url);
  const call = {
    actor,
    id: params.id ?? '',
    revision: (params.revision ?? 'live') as RevisionChoice,
    query: operation.query && parseOrRefuse(operation.query, query),
    body: operation.body && parseOrRefuse(operation.body, await readBody(request, operation.largeBody ?? false)),
    bytes: (request.body ?? []) as AsyncIterable<Uint8Array>,
  };
  if (!sheet || !wantsCsv(request, query)) return replyTo(operation, await operation.run(call));
  const disposition = `attachment; filename="${csvFilename(sheet.name)}"`;
  return new Response(await listAsCsv(operation, sheet, call), {
    headers: { ...NO_STORE, 'content-type': CSV_TYPE, 'content-disposition': disposition },
  });
}

/** Answers a request to /api/v1: check its origin, authenticate, authorize, parse, call one use case. */
export async function answer(request: Request, readSession: SessionReader): Promise<Response> {
  return dispatch(request, readSession).catch(failure);
}
