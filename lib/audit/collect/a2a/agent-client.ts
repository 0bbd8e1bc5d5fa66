import { setTimeout as sleep } from 'node:timers/promises';
import { isAtOrigin, shownAddress } from '@/lib/audit/card/origins';
import { addressOf, interfacesOf, type Card } from '@/lib/audit/card/read-card';
import type { AgentCall, Answer } from '@/lib/audit/model/agent';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { isObject, memberOf, textOf } from '@/lib/audit/snapshot/json';
import { requestJson, type JsonReply } from './request-json';
import { wireFormOf, type Endpoint, type Operation } from './wire-forms';

export type Headers = Record<string, string>;

export interface Reply {
  call: AgentCall;
  /** Never stored: it may be someone's task. */
  result: unknown;
}
export type Caller = (endpoint: Endpoint, operation: Operation, credentials: Headers) => Promise<Reply>;

const MAX_ENDPOINTS = 4;
/** Calls past these are spaced out. */
const BURST = 12;
const PAUSE_MS = 250;
const TASK_NOT_FOUND = -32001;
const ABOUT_CREDENTIALS =
  /unauthori[sz]ed|authenticat|forbidden|(?:access|permission) denied|credential|token|api.?key/i;

/** The interfaces that may be called: those at the agent's own origin, in a binding that Gatehouse speaks. */
export function endpointsOf(card: Card, origin: string): Endpoint[] {
  const endpoints = interfacesOf(card).flatMap(({ binding, version, tenant, url: written }): Endpoint[] => {
    const address = addressOf({ url: written, binding });
    if (!address || !isAtOrigin(address, origin) || (binding !== 'JSONRPC' && binding !== 'HTTP+JSON')) return [];
    const url = Object.assign(new URL(origin), { pathname: address.pathname, search: address.search });
    return [{ url, binding, isLegacy: version.startsWith('0.'), tenant }];
  });
  const keyOf = ({ url, binding, isLegacy }: Endpoint): string => `${binding} ${isLegacy} ${url.href}`;
  return [...new Map(endpoints.map((endpoint) => [keyOf(endpoint), endpoint])).values()].slice(0, MAX_ENDPOINTS);
}

function answerOf({ status, json }: JsonReply, result: unknown, { name }: Operation): Answer {
  if (status === 401 || status === 403) return 'refused';
  const error = memberOf(json, 'error') ?? (status >= 400 ? json : undefined);
  if (error === undefined || error === null) {
    // A page that answers 200 to anything has served nothing.
    const telling = { GetTask: ['id'], ListTasks: ['tasks', 'totalSize'], SendMessage: ['task', 'message', 'kind'] };
    const isResult = isObject(result) && telling[name].some((key) => key in result);
    return status < 300 && isResult ? 'served' : 'other';
  }
  const said = typeof error === 'string' ? error : (textOf(error, 'message') ?? textOf(error, 'detail') ?? '');
  if (ABOUT_CREDENTIALS.test(said)) return 'refused';
  // A plain 404 may only mean that there is no such route, and often quotes the path.
  const noTask = memberOf(error, 'code') === TASK_NOT_FOUND || /task[ _-]?not[ _-]?found/i.test(JSON.stringify(error));
  return noTask ? 'not-found' : 'other';
}

/** Makes one audit's calls to an agent. A call rejects when the agent is failing, and all do after a 429. */
export function createCaller(options: CollectOptions): Caller {
  let made = 0;
  let busy: Error | undefined;
  return async (endpoint, operation, credentials) => {
    if (busy) throw busy;
    if (++made > BURST) await sleep(PAUSE_MS, undefined, { signal: options.signal });
    const { url, body } = wireFormOf(endpoint, operation);
    const headers: Headers = endpoint.isLegacy ? {} : { 'a2a-version': '1.0' };
    const followsRedirect = (target: URL): boolean => target.origin === url.origin;
    const reply = await requestJson({ url, body, headers, credentials, followsRedirect }, options);
    if (reply.status === 429) throw (busy = new Error('The agent answered HTTP 429, so the probes stopped.'));

    const result = endpoint.binding === 'JSONRPC' ? memberOf(reply.json, 'result') : reply.json;
    const answer = answerOf(reply, result, operation);
    // The SDK answers 500 when a token check throws. A higher status is an outage, whatever it says of credentials.
    if (reply.status > 501 || (answer === 'other' && reply.status === 500)) {
      throw new Error(`The agent answered HTTP ${reply.status}. Try again later.`);
    }
    const steady = operation.name === 'GetTask' ? wireFormOf(endpoint, { ...operation, id: '{id}' }).url : url;
    const call: AgentCall = {
      operation: operation.name,
      method: body ? 'POST' : 'GET',
      url: shownAddress(steady).replace(/%7Bid%7D$/, '{id}'),
      headerNames: Object.keys(credentials)
        .map((name) => name.toLowerCase())
        .sort(),
      status: reply.status,
      answer,
    };
    return { call, result };
  };
}
