import { randomUUID } from 'node:crypto';
import {
  INVALID_PARAMS,
  INVALID_REQUEST,
  LATEST_PROTOCOL_VERSION,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/client';
import { isObject, memberOf, type JsonObject } from '@/lib/audit/snapshot/json';
import { isModern, RpcError } from '../../rpc';
import { cancelled } from '../../upstream/failures';
import { answer, greeting, noSuchMethod, serverInfoOf, withLink } from '../answer';
import { relayedCapabilities } from '../client-features';
import { requiredText, traceOf, type Incoming, type Received } from '../incoming';
import { isLogLevel, reaches } from '../log-level';
import type { Reply, RequestId } from '../reply';
import type { Visit } from '../visit';
import { LegacySession } from './legacy-session';

const VERSIONS: unknown[] = SUPPORTED_PROTOCOL_VERSIONS.filter((version) => !isModern(version));
const SESSION_NOT_FOUND = -32001;

function notifier({ session, reply }: { session: LegacySession; reply: Reply }): Incoming['peer']['notify'] {
  return (method, params) => {
    const isTooLow = method === 'notifications/message' && session.logLevel && !reaches(params.level, session.logLevel);
    if (!isTooLow) reply.notify(method, params);
  };
}

function incomingOf({ granted, reply }: Visit, session: LegacySession, received: Received): Incoming {
  return {
    ...{ ...received, granted, session, sessionId: session.id, trace: traceOf(received), logLevel: session.logLevel },
    peer: { notify: notifier({ session, reply }), ask: (method, params) => session.askOn(reply, method, params) },
    stop: new AbortController(),
  };
}

/** Leaves out what only the stateless revision allows, which a strict client would refuse. */
function asLegacy(given: JsonObject): JsonObject {
  const result: JsonObject = { ...given, resultType: undefined, ttlMs: undefined, cacheScope: undefined };
  if (isObject(given._meta)) result._meta = { ...given._meta, [SERVER_INFO_META_KEY]: undefined };
  if (!isObject(given.structuredContent)) result.structuredContent = undefined;
  if (Array.isArray(given.tools)) {
    result.tools = given.tools.map((tool) =>
      memberOf(tool?.outputSchema, 'type') === 'object' ? tool : { ...tool, outputSchema: undefined },
    );
  }
  return result;
}

async function answerInSession(incoming: Incoming): Promise<JsonObject> {
  const { method, params, session } = incoming;
  if (method === 'ping') return {};
  if (method === 'logging/setLevel') {
    const { level } = params;
    if (!isLogLevel(level)) throw new RpcError(INVALID_PARAMS, 'Invalid params: that is no log level.');
    session.logLevel = level;
    await withLink(incoming, async ({ link }) => link.modern || link.request(method, { level }));
    return {};
  }
  if (method === 'resources/subscribe' || method === 'resources/unsubscribe') {
    const [uri, wanted] = [requiredText(params, 'uri'), method === 'resources/subscribe'];
    await withLink(incoming, async ({ link }) => {
      if (!link.offers('resources', 'subscribe')) throw noSuchMethod();
      if (session.isSubscribed(uri) !== wanted) await session.subscribe(link, [uri], wanted ? 1 : -1);
    });
    return {};
  }
  return asLegacy(await answer(incoming));
}

async function initialize(visit: Visit, received: Received): Promise<void> {
  const { sessions, granted, token, reply } = visit;
  const { protocolVersion: asked, capabilities } = received.params;
  const session = new LegacySession(randomUUID(), granted, token, relayedCapabilities(capabilities));
  sessions.add(session);
  // Before the answer, because a slow start turns it into a stream.
  reply.response.setHeader('mcp-session-id', session.id);
  const hello = await greeting(incomingOf(visit, session, received)).catch((error: unknown) => {
    sessions.end(session);
    if (!reply.response.headersSent) reply.response.removeHeader('mcp-session-id');
    throw error;
  });
  const protocolVersion = VERSIONS.includes(asked) ? asked : LATEST_PROTOCOL_VERSION;
  reply.end({ id: received.id, result: { protocolVersion, serverInfo: serverInfoOf(granted.route), ...hello } });
}

/** Another caller's session reads as unknown, so its id is no credential. */
function sessionOf({ sessions, granted, token, headers, reply }: Visit, id: RequestId | null): LegacySession | null {
  const { 'mcp-session-id': sessionId, 'mcp-protocol-version': version = LATEST_PROTOCOL_VERSION } = headers;
  const session = sessions.find(String(sessionId), granted, token);
  if (sessionId === undefined) {
    reply.fail(id, new RpcError(INVALID_REQUEST, 'Send initialize first, and then its Mcp-Session-Id.'), 400);
  } else if (!(session instanceof LegacySession)) {
    reply.fail(id, new RpcError(SESSION_NOT_FOUND, 'Session not found. Initialize again.'), 404);
  } else if (!VERSIONS.includes(version)) {
    reply.fail(id, new RpcError(INVALID_REQUEST, `Unsupported protocol version. Use ${VERSIONS.join(', ')}.`), 400);
  } else return session;
  return null;
}

export async function serveLegacyRequest(visit: Visit, received: Received): Promise<void> {
  if (received.method === 'initialize') return initialize(visit, received);
  const { id } = received;
  const session = sessionOf(visit, id);
  if (!session) return;
  const incoming = incomingOf(visit, session, received);
  session.requests.set(id, incoming.stop);
  // The gateway replays no stream, so nobody could collect the answer.
  visit.reply.onHangUp(() => incoming.stop.abort(cancelled()));
  try {
    visit.reply.end({ id, result: await answerInSession(incoming) });
  } finally {
    session.requests.delete(id);
  }
}

/** A notification, or the answer to a question. */
export function takeLegacyMessage(visit: Visit, message: JsonObject): void {
  const session = sessionOf(visit, null);
  if (!session) return;
  if (message.method === undefined) session.takeAnswer(message);
  else if (message.method === 'notifications/cancelled') {
    session.requests.get(memberOf(message.params, 'requestId') as RequestId)?.abort(cancelled());
  } else if (message.method === 'notifications/roots/list_changed') {
    const link = session.current?.linked?.link;
    if (link?.declared.roots && !link.modern) link.notify(message.method).catch(() => {});
  }
  visit.reply.end(undefined, 202);
}

/** The stream for what belongs to no request. A new one replaces the last. */
export function openLegacyStream(visit: Visit): void {
  const { reply } = visit;
  const session = sessionOf(visit, null);
  if (!session) return;
  session.stream?.end();
  session.stream = reply;
  const listener = { notify: notifier({ session, reply }), end: () => reply.end() };
  session.listeners.add(listener);
  reply.onClose(() => session.listeners.delete(listener));
  reply.begin();
}

export function endLegacySession(visit: Visit): void {
  const session = sessionOf(visit, null);
  if (!session) return;
  visit.sessions.end(session);
  visit.reply.end();
}
