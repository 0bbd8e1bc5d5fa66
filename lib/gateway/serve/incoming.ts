import type { IncomingHttpHeaders } from 'node:http';
import { INVALID_PARAMS } from '@modelcontextprotocol/client';
import { isObject, memberOf, type JsonObject } from '@/lib/audit/snapshot/json';
import type { Granted } from '../policy/access';
import { RpcError, type Peer } from '../rpc';
import { aboutAccess, type About } from './events';
import type { RequestId } from './reply';
import type { Session } from './session';
import { continueTrace, type Trace } from './trace';

/** A JSON-RPC request as it came over HTTP. */
export interface Received {
  id: RequestId;
  method: string;
  params: JsonObject;
  headers: IncomingHttpHeaders;
  bytes: number;
}

/** A request of either era, from a caller who may use the server. */
export interface Incoming extends Received {
  granted: Granted;
  session: Session;
  /** As the call log and the limits know it. */
  sessionId: string;
  trace: Trace;
  peer: Peer;
  /** The least level of log message that the client wants, if it said. */
  logLevel: string | undefined;
  /** Aborted when the client cancels or policy ends the call. */
  stop: AbortController;
}

const RETRY = ['inputResponses', 'requestState'];
/** The methods that are forwarded, each with the fields that go upstream. No check has read any other. */
const FORWARDED = new Map([
  ['tools/call', { needs: 'name', fields: ['name', 'arguments', ...RETRY] }],
  ['prompts/get', { needs: 'name', fields: ['name', 'arguments', ...RETRY] }],
  ['resources/read', { needs: 'uri', fields: ['uri', ...RETRY] }],
  ['resources/list', { needs: null, fields: ['cursor'] }],
  ['completion/complete', { needs: null, fields: ['ref', 'argument', 'context'] }],
]);

export const isForwarded = (method: string): boolean => FORWARDED.has(method);

export function requiredText(params: JsonObject, field: string): string {
  const value = params[field];
  if (typeof value !== 'string') throw new RpcError(INVALID_PARAMS, `Invalid params: give ${field} as a string.`);
  return value;
}

export function forwardedParams({ method, params }: Received): JsonObject {
  const { needs, fields = [] } = FORWARDED.get(method) ?? {};
  if (needs) requiredText(params, needs);
  if (!isObject(params.arguments ?? {})) throw new RpcError(INVALID_PARAMS, 'Invalid params: arguments is no object.');
  return Object.fromEntries(
    fields.flatMap((field) => ((params[field] ?? null) === null ? [] : [[field, params[field]]])),
  );
}

export const traceOf = ({ params, headers }: Received): Trace => continueTrace(params._meta, headers);

export function aboutReceived({ method, params, bytes }: Received, { traceId, spanId }: Trace): About {
  const name = method === 'tools/call' && memberOf(params, 'name');
  return { method, traceId, spanId, tool: typeof name === 'string' ? name : null, requestBytes: bytes };
}

export function aboutIncoming(incoming: Incoming): About {
  const { granted, sessionId, trace } = incoming;
  return { ...aboutAccess(granted), ...aboutReceived(incoming, trace), sessionId };
}
