import { INTERNAL_ERROR } from '@modelcontextprotocol/client';
import type { CallEvent } from '@/lib/calls/event';
import { logEvent } from '@/lib/calls/writer';
import { log } from '@/lib/platform/log';
import type { Access } from '../policy/access';
import { RpcError } from '../rpc';
import { UpstreamFailure } from '../upstream/failures';
import { Refusal, refusalError } from './refusal';

/** The fields that all events of one request share. */
export type About = Partial<CallEvent>;
export type Ending = Pick<CallEvent, 'outcome'> & About;

export function aboutAccess(access: Access): About {
  const { caller, route } = access;
  return {
    ...{ actor: caller?.actor, workload: caller?.workload, tenant: caller?.tenant, tokenId: caller?.tokenId },
    synthetic: caller?.synthetic ?? false,
    serverId: route?.server.id ?? ('denial' in access ? access.serverId : null),
    approvalId: route?.approval.id,
    policyVersion: route?.policyVersion,
  };
}

/** Has `record` log why a request failed and give the event's id, and returns the error that tells the client. */
export function failureOf(error: unknown, record: (ending: Ending) => string): RpcError {
  if (error instanceof Refusal) {
    const { control, heldCallId } = error.denial;
    const ending: Ending = heldCallId ? { outcome: 'held', control, heldCallId } : { outcome: 'denied', control };
    return refusalError(error.denial, record(ending));
  }
  const failed = (errorClass: string): string => record({ outcome: 'error', errorClass });
  if (error instanceof RpcError) return (failed(`rpc${error.code}`), error);
  if (error instanceof UpstreamFailure) {
    return new RpcError(INTERNAL_ERROR, error.message, { eventId: failed(error.errorClass) });
  }
  log.error({ err: error }, 'The gateway failed on a request');
  return new RpcError(INTERNAL_ERROR, 'The gateway failed. Its log says why.', { eventId: failed('internal') });
}

/** For a request that has no event yet. */
export function logFailure(error: unknown, about: About): RpcError {
  return failureOf(error, (ending) => logEvent({ kind: 'call', ...about, ...ending }).id);
}
