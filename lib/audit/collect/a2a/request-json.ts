import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { tryJson } from '@/lib/audit/snapshot/json';
import { createHttpClient } from '@/lib/platform/http/client';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import { FIXES } from '../fixes';
import { MEGABYTE, refuseDeepJson } from '../limits';

export interface JsonRequest {
  url: URL;
  headers: Record<string, string>;
  /** Go to the origin of `url` and no other. */
  credentials: Record<string, string>;
  /** Makes it a POST. */
  body?: unknown;
  followsRedirect(target: URL): boolean;
}

export interface JsonReply {
  status: number;
  /** Undefined when the body is not JSON. */
  json: unknown;
}

async function jsonOf(response: Response): Promise<unknown> {
  // A stream of events never ends.
  if (response.headers.get('content-type')?.includes('event-stream')) return void (await response.body?.cancel());
  return tryJson(await response.text());
}

/** One bounded request. Fails with an OutboundError, or a CollectError for JSON that is too deep. */
export async function requestJson(request: JsonRequest, options: CollectOptions): Promise<JsonReply> {
  const { url, headers, credentials, body } = request;
  const http = createHttpClient({
    allowedRanges: options.allowedRanges,
    allowHint: FIXES[options.surface].range,
    timeoutMs: options.timeoutMs,
    maxBytes: MEGABYTE,
    credentials: { origin: url.origin, headers: credentials },
    onRedirect(target) {
      if (request.followsRedirect(target)) return;
      throw new OutboundError('redirect', `${url.host} redirected to ${target.host}, which is not followed.`);
    },
  });
  try {
    const response = await http.fetch(url, {
      signal: options.signal,
      headers: { accept: 'application/json', ...(body ? { 'content-type': 'application/json' } : {}), ...headers },
      ...(body ? { method: 'POST', body: JSON.stringify(body) } : {}),
    });
    const json = await jsonOf(response);
    refuseDeepJson(json);
    return { status: response.status, json };
  } finally {
    await http.close();
  }
}
