import {
  CLIENT_CAPABILITIES_META_KEY,
  INVALID_PARAMS,
  INVALID_REQUEST,
  LOG_LEVEL_META_KEY,
  METHOD_NOT_FOUND,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  SERVER_INFO_META_KEY,
} from '@modelcontextprotocol/client';
import { isObject, memberOf, type JsonObject } from '@/lib/audit/snapshot/json';
import { HOUR, now } from '@/lib/platform/clock';
import { digestOf } from '@/lib/platform/hash';
import { MODERN_VERSION, RpcError, type Peer } from '../../rpc';
import { answer, greeting, serverInfoOf } from '../answer';
import { needsInput } from '../ask-upstream';
import { relayedCapabilities } from '../client-features';
import { traceOf, type Incoming, type Received } from '../incoming';
import { isLogLevel, reaches } from '../log-level';
import { mismatchedHeader } from '../mirrored-headers';
import { Session } from '../session';
import type { Visit } from '../visit';
import { listen } from './listen';
import { PausedCall, STATE_PREFIX } from './paused-call';

const HEADER_MISMATCH = -32020;
const LEGACY_NOT_FOUND = -32002;
const SESSION_NAME = /^[\w.:-]{1,128}$/;
const STATUS_OF = new Map([
  [METHOD_NOT_FOUND, 404],
  [ProtocolErrorCode.MissingRequiredClientCapability, 400],
]);

/** The client has no session, but the gateway keeps a link for each token and set of capabilities. */
class StatelessSession extends Session {
  readonly stateless = true;
  readonly paused = new Map<string, PausedCall>();
  ask: Peer['ask'] = () => Promise.reject(new RpcError(METHOD_NOT_FOUND, 'The client can be asked only in a call.'));
}

function malformed({ granted, headers }: Visit, { method, params }: Received): RpcError | null {
  const requested = memberOf(params._meta, PROTOCOL_VERSION_META_KEY);
  if (requested !== MODERN_VERSION) {
    const data = { supported: [MODERN_VERSION], requested };
    return new RpcError(ProtocolErrorCode.UnsupportedProtocolVersion, 'Unsupported protocol version', data);
  }
  const tool = method === 'tools/call' ? granted.route.tools.get(params.name as string) : undefined;
  const header = mismatchedHeader(headers, method, params, tool?.definition);
  if (header) return new RpcError(HEADER_MISMATCH, `The ${header} header is missing, or differs from the body.`);
  if (SESSION_NAME.test(String(headers['gatehouse-session'] ?? 'none'))) return null;
  return new RpcError(INVALID_REQUEST, 'Gatehouse-Session takes up to 128 letters, digits, dots, colons and dashes.');
}

function sessionOf({ sessions, granted, token, headers }: Visit, { params }: Received): StatelessSession {
  const capabilities = relayedCapabilities(memberOf(params._meta, CLIENT_CAPABILITIES_META_KEY));
  const id = digestOf([granted.caller.tokenId, granted.route.server.id, headers['gatehouse-session'], capabilities]);
  const known = sessions.find(id, granted, token);
  if (known instanceof StatelessSession) return known;
  const session = new StatelessSession(id, granted, token, capabilities);
  sessions.add(session);
  return session;
}

function incomingOf({ granted, headers }: Visit, session: Session, received: Received, call: PausedCall): Incoming {
  const level = memberOf(received.params._meta, LOG_LEVEL_META_KEY);
  const logLevel = isLogLevel(level) ? level : undefined;
  const named = headers['gatehouse-session'] as string | undefined;
  const sessionId = named ?? `${granted.caller.tokenId}:${Math.floor(now().getTime() / HOUR)}`;
  const peer: Peer = {
    ask: (method, params) => call.ask(method, params),
    notify(method, params) {
      const isWanted = method !== 'notifications/message' || (logLevel && reaches(params.level, logLevel));
      if (isWanted) call.reply?.notify(method, params);
    },
  };
  return { ...received, granted, session, sessionId, trace: traceOf(received), logLevel, peer, stop: call.stop };
}

async function resultOf(visit: Visit, received: Received): Promise<JsonObject | null> {
  const { method, params } = received;
  const session = sessionOf(visit, received);
  const { requestState } = params;
  if (typeof requestState === 'string' && requestState.startsWith(STATE_PREFIX)) {
    const paused = session.paused.get(requestState);
    session.paused.delete(requestState);
    if (!paused)
      throw new RpcError(INVALID_PARAMS, 'That requestState is used, has expired or is not yours. Call again.');
    return paused.resume(visit.reply, params.inputResponses);
  }
  const call = new PausedCall(session.paused);
  const incoming = incomingOf(visit, session, received, call);
  if (method === 'subscriptions/listen') return listen(incoming, visit.reply).then(() => null);
  if (method === 'server/discover') return { supportedVersions: [MODERN_VERSION], ...(await greeting(incoming)) };
  return call.start(visit.reply, () => answer(incoming));
}

/** Nothing may be cached: what a caller sees depends on their token, and a suspension must hold at once. */
function asModern(result: JsonObject, method: string, serverInfo: JsonObject): JsonObject {
  const _meta = { ...(isObject(result._meta) && result._meta), [SERVER_INFO_META_KEY]: serverInfo };
  if (needsInput(result)) return { ...result, _meta };
  const isCacheable = method.endsWith('/list') || method === 'resources/read' || method === 'server/discover';
  return { ...result, resultType: 'complete', ...(isCacheable && { ttlMs: 0, cacheScope: 'private' }), _meta };
}

export async function serveStateless(visit: Visit, received: Received): Promise<void> {
  const { reply, granted } = visit;
  const { id, method } = received;
  const fault = malformed(visit, received);
  if (fault) return reply.fail(id, fault, 400);
  try {
    const result = await resultOf(visit, received);
    if (result) reply.end({ id, result: asModern(result, method, serverInfoOf(granted.route)) });
  } catch (error) {
    if (!(error instanceof RpcError)) throw error;
    const code = error.code === LEGACY_NOT_FOUND && method === 'resources/read' ? INVALID_PARAMS : error.code;
    reply.fail(id, new RpcError(code, error.message, error.data), STATUS_OF.get(code));
  }
}
