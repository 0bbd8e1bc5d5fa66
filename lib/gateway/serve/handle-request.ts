import type { IncomingMessage } from 'node:http';
import { classifyInboundRequest, INVALID_REQUEST } from '@modelcontextprotocol/server';
import { isObject, memberOf, type JsonObject } from '@/lib/audit/snapshot/json';
import { logEvent } from '@/lib/calls/writer';
import { MINUTE, now } from '@/lib/platform/clock';
import { accessTo, type Access } from '../policy/access';
import { RpcError } from '../rpc';
import { aboutAccess, logFailure } from './events';
import { aboutReceived, traceOf, type Received } from './incoming';
import { endLegacySession, openLegacyStream, serveLegacyRequest, takeLegacyMessage } from './legacy/serve-legacy';
import { readBody } from './read-body';
import { Refusal, refusalError } from './refusal';
import type { Reply, RequestId } from './reply';
import type { Sessions } from './sessions';
import { serveStateless } from './stateless/serve-stateless';
import type { Visit } from './visit';

/** Anyone can send a bad token, and must not be able to fill the log with it. */
const STRANGERS_LOGGED_A_MINUTE = 60;
const SLOW_BODY_MS = 100;
const strangers = { minute: 0, count: 0 };

type Denied = Extract<Access, { denial: unknown }>;

function turnAway({ denial }: Denied, reply: Reply): void {
  const minute = Math.floor(now().getTime() / MINUTE);
  Object.assign(strangers, { minute, count: minute === strangers.minute ? strangers.count + 1 : 1 });
  const isLogged = strangers.count <= STRANGERS_LOGGED_A_MINUTE;
  const event = isLogged ? logEvent({ kind: 'sign-in', outcome: 'denied', control: denial.control }) : null;
  reply.response.setHeader('www-authenticate', 'Bearer realm="gatehouse"');
  reply.fail(null, refusalError(denial, event?.id ?? null), 401);
}

function idOf(message: unknown): RequestId | null {
  const id = memberOf(message, 'id');
  return typeof id === 'string' || typeof id === 'number' ? id : null;
}

function receivedOf(message: unknown, { headers }: IncomingMessage, bytes: number): Received | null {
  const [id, method, params] = [idOf(message), memberOf(message, 'method'), memberOf(message, 'params')];
  if (id === null || typeof method !== 'string') return null;
  return { id, method, params: isObject(params) ? params : {}, headers, bytes };
}

function refuseWithStatus({ denial }: Denied, reply: Reply): void {
  reply.fail(null, refusalError(denial, null), denial.control === 'unavailable' ? 503 : 403);
}

function serveMessage(visit: Visit, message: unknown, received: Received | null): Promise<void> | void {
  const header = (name: string): string | undefined => visit.headers[name] as string | undefined;
  const route = classifyInboundRequest({
    ...{ httpMethod: 'POST', body: message, protocolVersionHeader: header('mcp-protocol-version') },
    ...{ mcpMethodHeader: header('mcp-method'), mcpNameHeader: header('mcp-name') },
  });
  if (route.kind === 'reject') {
    return visit.reply.fail(idOf(message), new RpcError(route.code, route.message, route.data), route.httpStatus);
  }
  if (route.kind === 'modern') return received ? serveStateless(visit, received) : visit.reply.end(undefined, 202);
  return received ? serveLegacyRequest(visit, received) : takeLegacyMessage(visit, message as JsonObject);
}

/** One HTTP request to a server's endpoint. */
export async function handleRequest(
  sessions: Sessions,
  name: string,
  request: IncomingMessage,
  reply: Reply,
): Promise<void> {
  const { headers, method } = request;
  const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
  const access = await accessTo(name, token);
  if ('denial' in access && access.denial.control === 'authentication') return turnAway(access, reply);
  const visitOf = (granted: Visit['granted']): Visit => ({ sessions, granted, token, headers, reply });

  if (method !== 'POST') {
    if ('denial' in access) return refuseWithStatus(access, reply);
    if (headers['mcp-session-id'] && method === 'GET') return openLegacyStream(visitOf(access));
    if (headers['mcp-session-id'] && method === 'DELETE') return endLegacySession(visitOf(access));
    reply.response.setHeader('allow', 'POST');
    return reply.fail(null, new RpcError(INVALID_REQUEST, 'Without a session, only POST is allowed.'), 405);
  }

  const askedAt = performance.now();
  const body = await readBody(request);
  if ('fault' in body) return reply.fail(null, body.fault, body.status);
  // A body can be sent slowly, so that it arrives after a suspension.
  const current = performance.now() - askedAt < SLOW_BODY_MS ? access : await accessTo(name, token);
  const received = receivedOf(body.message, request, body.bytes);
  try {
    if (!('denial' in current)) return await serveMessage(visitOf(current), body.message, received);
    if (!received) return refuseWithStatus(current, reply);
    throw new Refusal(current.denial);
  } catch (error) {
    const sessionId = (headers['mcp-session-id'] ?? headers['gatehouse-session']) as string | undefined;
    const about = { ...aboutAccess(current), ...(received && aboutReceived(received, traceOf(received))), sessionId };
    // As a JSON-RPC error, since clients show its message and not an HTTP error's.
    reply.fail(received?.id ?? null, error instanceof RpcError ? error : logFailure(error, about));
  }
}
