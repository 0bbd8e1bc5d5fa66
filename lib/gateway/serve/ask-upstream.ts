import { LOG_LEVEL_META_KEY } from '@modelcontextprotocol/client';
import { isObject, memberOf, type JsonObject } from '@/lib/audit/snapshot/json';
import type { Call } from '../call';
import type { Peer } from '../rpc';
import { UpstreamFailure } from '../upstream/failures';
import type { Link } from '../upstream/link';
import { requirePermitted } from './client-features';
import type { Incoming } from './incoming';
import { argumentHeaders } from './mirrored-headers';

const MAX_ROUNDS = 10;

export const needsInput = (result: JsonObject): boolean => result.resultType === 'input_required';

function questionsIn({ inputRequests }: JsonObject): [string, unknown][] {
  return isObject(inputRequests) ? Object.entries(inputRequests) : [];
}

async function answersTo(result: JsonObject, peer: Peer): Promise<JsonObject> {
  const answers: [string, JsonObject][] = [];
  for (const [key, question] of questionsIn(result)) {
    const params = memberOf(question, 'params');
    answers.push([key, await peer.ask(String(memberOf(question, 'method')), isObject(params) ? params : {})]);
  }
  return Object.fromEntries(answers);
}

/**
 * Sends an admitted call. A stateless server's questions go back as the result to a stateless client, and are put
 * one by one to a client with a session, which knows no such result.
 */
export async function askUpstream(link: Link, call: Call, incoming: Incoming): Promise<JsonObject> {
  const { trace, logLevel, stop, session } = incoming;
  const { route, method, tool } = call;
  const peer: Peer = {
    notify: incoming.peer.notify,
    ask: async (asked, params) => (requirePermitted(route, asked), incoming.peer.ask(asked, params)),
  };
  const _meta = {
    ...trace.context,
    progressToken: memberOf(incoming.params._meta, 'progressToken'),
    ...(link.modern && logLevel && { [LOG_LEVEL_META_KEY]: logLevel }),
  };
  const headers = { ...trace.context, ...(link.modern && tool && argumentHeaders(tool.definition, call.arguments)) };

  let retry: JsonObject = {};
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const result = await link.request(
      method,
      { ...call.params, ...retry, _meta },
      { signal: stop.signal, peer, headers },
    );
    if (!needsInput(result)) return result;
    if (!link.modern) break;
    for (const [, question] of questionsIn(result)) requirePermitted(route, memberOf(question, 'method'));
    // Nothing else rides along, since questions are not screened as results are.
    const { resultType, inputRequests, requestState } = result;
    if (session.stateless) return { resultType, inputRequests, requestState };
    retry = { inputResponses: await answersTo(result, peer), requestState };
  }
  throw new UpstreamFailure('protocol', 'The server kept asking for input, and gave no result.');
}
