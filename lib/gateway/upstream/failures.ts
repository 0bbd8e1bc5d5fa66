import { SdkHttpError, SseError } from '@modelcontextprotocol/client';
import { CollectError } from '@/lib/audit/collect/collect-error';
import { isAppError } from '@/lib/platform/errors';
import { OutboundError } from '@/lib/platform/http/outbound-error';

/** The upstream gave no answer. Its message is for the caller, and quotes nothing that the upstream sent. */
export class UpstreamFailure extends Error {
  override name = 'UpstreamFailure';

  constructor(
    /** For the call log. */
    readonly errorClass: string,
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export function httpFailure(status: number): UpstreamFailure {
  const advice = status === 401 || status === 403 ? ' Check its credential on its Gateway tab in Gatehouse.' : '';
  return new UpstreamFailure(`http-${status}`, `The server answered HTTP ${status}.${advice}`, status);
}

export function isTurnedAway(error: unknown): error is UpstreamFailure {
  return error instanceof UpstreamFailure && (error.status === 401 || error.status === 403);
}

export function asFailure(error: unknown): UpstreamFailure {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof UpstreamFailure) return cause;
    if (cause instanceof OutboundError) return new UpstreamFailure(cause.fault, cause.message);
    if (cause instanceof CollectError || isAppError(cause)) return new UpstreamFailure(cause.code, cause.message);
    if (cause instanceof SdkHttpError) return httpFailure(cause.status);
    if (cause instanceof SseError) return cause.code ? httpFailure(cause.code) : connectionLost();
  }
  return new UpstreamFailure('protocol', 'The server’s answer could not be read as MCP.');
}

export function cancelled(): UpstreamFailure {
  return new UpstreamFailure('cancelled', 'The client cancelled the call.');
}

export function connectionLost(): UpstreamFailure {
  return new UpstreamFailure('connection-lost', 'The connection to the server ended before it answered.');
}
