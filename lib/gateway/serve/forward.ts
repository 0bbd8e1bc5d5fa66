import { randomUUID } from 'node:crypto';
import { INTERNAL_ERROR } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '@/lib/audit/snapshot/json';
import type { CallEvent } from '@/lib/calls/event';
import { hashPayload } from '@/lib/calls/hash-payload';
import { logEvent, startEvent } from '@/lib/calls/writer';
import { log } from '@/lib/platform/log';
import type { Call } from '../call';
import { admit } from '../checks/admit';
import { checkArguments } from '../checks/check-arguments';
import { screen } from '../checks/screen';
import { DENIED_CODE, type Denial } from '../controls';
import { releaseApproval } from '../held/hold-call';
import { UNAVAILABLE } from '../policy/access';
import { RpcError } from '../rpc';
import { askUpstream, needsInput } from './ask-upstream';
import { definitionDenial } from './definitions';
import { failureOf, type About, type Ending } from './events';
import { aboutIncoming, forwardedParams, type Incoming } from './incoming';
import { reach } from './reach';
import { Refusal } from './refusal';
import { resourceOf } from './resource';

/** A server that changes a definition without saying so is found out this soon. */
const LISTED_WITHIN_MS = 4000;

function callOf(incoming: Incoming): Call {
  const { granted, sessionId, trace, method, bytes } = incoming;
  const params = forwardedParams(incoming);
  return {
    ...{ ...granted, id: randomUUID(), sessionId, traceId: trace.traceId, method, params, requestBytes: bytes },
    tool: (method === 'tools/call' && granted.route.tools.get(params.name as string)) || null,
    arguments: isObject(params.arguments) ? params.arguments : {},
  };
}

function obey(denial: Denial | null): void {
  if (denial) throw new Refusal(denial);
}

function failClosed(error: unknown): never {
  log.warn({ err: error }, 'The gateway could not check or log a call');
  throw new Refusal(UNAVAILABLE);
}

/** Runs the checks and writes the event, which is durable before anything is sent. Adds what it learns to `about`. */
async function begin(call: Call, about: About): Promise<CallEvent> {
  const { denial, destination } = checkArguments(call);
  about.destination = destination;
  obey(denial);
  // Side by side, which saves a round trip. A refusal then completes the event under the same id.
  const [admitted, started] = await Promise.allSettled([admit(call), startEvent({ ...about, kind: 'call' })]);
  if (admitted.status === 'rejected') return failClosed(admitted.reason);
  const { heldCallId } = admitted.value;
  about.heldCallId = heldCallId;
  obey(admitted.value.denial);
  if (started.status === 'fulfilled') return started.value;
  if (heldCallId) releaseApproval(heldCallId).catch(() => {});
  return failClosed(started.reason);
}

/** A server's error is screened like a result, and cannot pose as the gateway's refusal. */
async function screened(call: Call, answer: JsonObject | RpcError, about: About): Promise<JsonObject> {
  const given = answer instanceof RpcError ? { error: answer.toJSON() } : answer;
  if (needsInput(given)) return given;
  const { denial, result, ...facts } = await screen(call, given).catch(failClosed);
  Object.assign(about, facts);
  obey(denial);
  if (!(answer instanceof RpcError)) return result;
  const error = RpcError.from(result.error) ?? new RpcError(answer.code, 'The server answered with an error.');
  throw error.code === DENIED_CODE ? new RpcError(INTERNAL_ERROR, error.message) : error;
}

/** Takes one call through every control, and leaves one event whatever happens. Rejects only with an RpcError. */
export async function forward(incoming: Incoming): Promise<JsonObject> {
  const { session, granted, stop } = incoming;
  const about: About = { ...aboutIncoming(incoming), redaction: 'none', responseBytes: 0 };
  const since = performance.now();
  let started: CallEvent | undefined;
  const end = (ending: Ending): string =>
    logEvent({ ...about, ...ending, kind: 'call', at: started?.at, durationMs: performance.now() - since }).id;

  try {
    const call = callOf(incoming);
    const { id, route, method, params, tool } = call;
    Object.assign(about, {
      id,
      schemaHash: tool?.schemaHash,
      payloadHash: hashPayload(params),
      resource: resourceOf(call),
    });
    obey(definitionDenial(route, method, params));
    session.inFlight.set(stop, tool?.name ?? null);
    const answer = await reach(session, granted, about, async ({ link, catalogue }, { kind, scope }) => {
      Object.assign(about, { credential: kind, scope });
      await catalogue.refresh(LISTED_WITHIN_MS);
      obey(definitionDenial(route, method, params, catalogue.withheld));
      stop.signal.throwIfAborted();
      started ??= await begin(call, about);
      return askUpstream(link, call, incoming).catch((error) =>
        error instanceof RpcError ? error : Promise.reject(error),
      );
    });
    const result = await screened(call, answer, about);
    end(result.isError === true ? { outcome: 'error', errorClass: 'tool-error' } : { outcome: 'ok' });
    return result;
  } catch (error) {
    throw failureOf(error, end);
  } finally {
    session.inFlight.delete(stop);
  }
}
