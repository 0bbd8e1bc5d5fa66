import { isIP } from 'node:net';
import { allowInsecureRequests, customFetch } from 'oauth4webapi';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { isObject, tryJson } from '@/lib/audit/snapshot/json';
import { classifyAddress, hostOf } from '@/lib/platform/http/address';
import { createHttpClient, type HttpClient, type HttpClientOptions } from '@/lib/platform/http/client';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import { FIXES } from '../fixes';
import { MEGABYTE } from '../limits';
import { isOutageStatus, knownCode, SignInError } from './oauth-error';

/** No signal: a refresh that is cancelled halfway would lose the rotated token. */
export type OAuthOptions = Pick<CollectOptions, 'allowedRanges' | 'timeoutMs' | 'surface'>;

/** Stricter than the platform's: a name under `.localhost` does not count. */
export function isLoopback(url: URL): boolean {
  const host = hostOf(url);
  return host === 'localhost' || (isIP(host) !== 0 && classifyAddress(host) === 'loopback');
}

/** Whether a secret may be sent there. */
export function isSecure(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const url = new URL(address);
  return url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url));
}

export async function withHttp<T>(
  { allowedRanges, timeoutMs, surface }: OAuthOptions,
  work: (fetch: HttpClient['fetch']) => Promise<T>,
  onRedirect?: HttpClientOptions['onRedirect'],
): Promise<T> {
  const allowHint = FIXES[surface].range;
  const http = createHttpClient({ allowedRanges, timeoutMs, allowHint, maxBytes: MEGABYTE, onRedirect });
  try {
    return await work(http.fetch);
  } catch (error) {
    if (!(error instanceof OutboundError)) throw error;
    throw new SignInError(['address-refused', 'redirect'].includes(error.fault) ? 'refused' : 'outage', error.message);
  } finally {
    await http.close();
  }
}

/** Null for anything but a JSON object. A body that is cut short still throws. */
export async function jsonObjectOf(response: Response): Promise<Record<string, unknown> | null> {
  const value = tryJson(await response.text());
  return isObject(value) ? value : null;
}

function refuseRedirect(): never {
  throw new OutboundError('redirect', 'The authorization server answered with a redirect, which no secret follows.');
}

function libraryOptions(fetch: HttpClient['fetch']) {
  return {
    // `isSecure` decides instead, because it also allows loopback.
    [allowInsecureRequests]: true,
    [customFetch](url: string, { method, headers, body }: { method: string; headers: object; body: unknown }) {
      if (!isSecure(url)) throw new SignInError('refused', `${new URL(url).host} is not reached over https.`);
      return fetch(url, { method, headers: { ...headers, 'user-agent': 'Gatehouse' }, body: String(body) });
    },
  };
}

/** Sends one of oauth4webapi's requests through the guarded client. Gives the body of a successful answer. */
export function askProvider(
  what: string,
  options: OAuthOptions,
  request: (through: ReturnType<typeof libraryOptions>) => Promise<Response>,
): Promise<Record<string, unknown>> {
  const ask = async (fetch: HttpClient['fetch']) => {
    const response = await request(libraryOptions(fetch));
    const body = (await jsonObjectOf(response)) ?? {};
    // Some providers report errors with HTTP 200.
    if (response.ok && !body.error) return body;
    const code = knownCode(body.error);
    const answer = `HTTP ${response.status}${code ? `, ${code}` : ''}`;
    if (isOutageStatus(response.status) || code === 'server_error' || code === 'temporarily_unavailable') {
      throw new SignInError('outage', `The authorization server could not answer ${what} (${answer}).`, code);
    }
    throw new SignInError('refused', `The authorization server refused ${what} (${answer}).`, code);
  };
  return withHttp(options, ask, refuseRedirect);
}
