import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { memberOf } from '@/lib/audit/snapshot/json';

const TRACEPARENT = /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})[\da-f]{16}-([\da-f]{2})(-.*)?$/;
const TRACESTATE = /^[ -~]{1,512}$/;

export interface Trace {
  traceId: string;
  /** The gateway's own span, which is the upstream's parent. */
  spanId: string;
  /** As both headers and `_meta` carry it. */
  context: { traceparent: string; tracestate?: string };
}

const randomId = (): string => randomUUID().replaceAll('-', '');

/** Continues the W3C trace in a request's `_meta` or else its headers, or starts one. */
export function continueTrace(meta: unknown, headers: IncomingHttpHeaders): Trace {
  const spanId = randomId().slice(16);
  for (const carrier of [meta, headers]) {
    const [parent, state] = [memberOf(carrier, 'traceparent'), memberOf(carrier, 'tracestate')];
    const [, version, traceId, flags, more] = (typeof parent === 'string' && TRACEPARENT.exec(parent)) || [];
    if (!traceId || (version === '00' && more)) continue;
    const tracestate = typeof state === 'string' && TRACESTATE.test(state) && { tracestate: state };
    return { traceId, spanId, context: { traceparent: `00-${traceId}-${spanId}-${flags}`, ...tracestate } };
  }
  const traceId = randomId();
  return { traceId, spanId, context: { traceparent: `00-${traceId}-${spanId}-01` } };
}
