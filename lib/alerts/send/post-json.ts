import { HOUR } from '@/lib/platform/clock';
import { createHttpClient } from '@/lib/platform/http/client';
import { SEND_TIMEOUT_MS, SendError } from './parcel';

export interface Post {
  url: string;
  body: string;
  headers?: Record<string, string>;
}

/** These are about the message. Any other status is about the receiver or its settings, which may be repaired. */
const FINAL_STATUSES = [400, 413, 422];

/** Retry-After is a number of seconds or a date. */
function waitAskedFor(header: string | null): number | undefined {
  if (!header) return undefined;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait > 0 ? Math.min(wait, HOUR) : undefined;
}

function adviceOn(status: number, noun: string): string {
  if (status < 400) return ' Redirects are not followed, so give the final address.';
  if (status === 401 || status === 403) return ` Check the ${noun}’s secret.`;
  if (status === 404 || status === 405 || status === 410) return ` Check the ${noun}’s address.`;
  return FINAL_STATUSES.includes(status) ? ` It refused the message. Check the ${noun}’s settings.` : '';
}

/** Throws unless the receiver answers with a 2xx, which `read` is given. `noun` is what the advice calls the sender. */
export async function postAndRead<Reply>(
  { url, body, headers }: Post,
  { allowedRanges, noun }: { allowedRanges: string[]; noun: string },
  read: (response: Response) => Promise<Reply>,
): Promise<Reply> {
  const client = createHttpClient({
    allowedRanges,
    timeoutMs: SEND_TIMEOUT_MS,
    maxBytes: 65_536,
    keepsRedirects: true,
  });
  try {
    const response = await client.fetch(url, {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json', ...headers },
    });
    const { ok, status } = response;
    if (ok) return await read(response);
    await discard(response);
    throw new SendError(`${new URL(url).host} answered with status ${status}.${adviceOn(status, noun)}`, {
      status,
      isFinal: FINAL_STATUSES.includes(status),
      waitMs: waitAskedFor(response.headers.get('retry-after')),
    });
  } finally {
    await client.close();
  }
}

export async function discard(response: Response): Promise<void> {
  await response.body?.cancel().catch(() => {});
}

export function postJson(post: Post, allowedRanges: string[]): Promise<void> {
  return postAndRead(post, { allowedRanges, noun: 'channel' }, discard);
}
