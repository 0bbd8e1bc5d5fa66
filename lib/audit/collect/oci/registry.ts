import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { isLoopback, PORTAL_ALLOW_HINT } from '@/lib/platform/http/address';
import { createHttpClient, type HttpClient } from '@/lib/platform/http/client';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import { CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import { parseJson } from '../parse-json';
import { loginFor } from './docker-logins';
import { DEFAULT_REGISTRY, type Reference } from './reference';

/** Gets `manifests/…` or `blobs/…` of one repository. Any answer but a success is thrown. */
export type RegistryGet = (resource: string, accept?: string) => Promise<Response>;

const TRANSIENT_STATUSES = [429, 500, 502, 503, 504];
const RETRY = { times: 2, firstMs: 250, longestMs: 5000 };
const LOGIN_FIX =
  'Check the name. For a private image, put a login under "auths" in Docker’s config.json, or in the file that REGISTRY_AUTH_FILE names.';
const token = z.string().regex(/^[!-~]*$/);
const tokenSchema = z.object({ token: token.optional(), access_token: token.optional() });

class Registry {
  private origin: URL;
  private authorization: string | null = null;

  constructor(
    private readonly reference: Reference,
    private readonly http: HttpClient,
    private readonly options: CollectOptions,
  ) {
    const { registry } = reference;
    this.origin = new URL(`https://${registry === DEFAULT_REGISTRY ? `registry-1.${registry}` : registry}`);
  }

  get: RegistryGet = async (resource, accept = '*/*') => {
    let response = await this.ask(resource, accept);
    if (response.status === 401) {
      await response.body?.cancel();
      this.authorization = await this.answer(response.headers.get('www-authenticate') ?? '');
      response = await this.ask(resource, accept);
    }
    if (response.ok) return response;
    await response.body?.cancel();
    throw this.refusal(response.status);
  };

  /** Like Docker, it tries TLS first, and does without only on this machine. */
  private async ask(resource: string, accept: string): Promise<Response> {
    const { origin, authorization } = this;
    const url = new URL(`/v2/${this.reference.repository}/${resource}`, origin);
    try {
      return await this.patiently(url, { headers: { accept, ...(authorization && { authorization }) } });
    } catch (error) {
      const failed = error instanceof OutboundError && error.fault === 'unreachable';
      if (!failed || origin.protocol === 'http:' || !isLoopback(origin)) throw error;
      this.origin = new URL(`http://${this.reference.registry}`);
      return this.ask(resource, accept);
    }
  }

  private async patiently(url: URL, init: RequestInit): Promise<Response> {
    const { signal } = this.options;
    for (let attempt = 0; ; attempt++) {
      const response = await this.http.fetch(url, { ...init, signal });
      const asked = Number(response.headers.get('retry-after') ?? NaN) * 1000;
      const waitMs = asked >= 0 ? asked : RETRY.firstMs * 2 ** attempt;
      const worthIt = TRANSIENT_STATUSES.includes(response.status) && waitMs <= RETRY.longestMs;
      if (!worthIt || attempt === RETRY.times) return response;
      await response.body?.cancel();
      await sleep(waitMs, undefined, { signal });
    }
  }

  /** The Authorization header that meets a challenge. */
  private async answer(challenge: string): Promise<string> {
    const { registry, repository } = this.reference;
    const login = await loginFor(registry);
    if (!/\bbearer\s/i.test(challenge)) {
      if (!login?.basic) throw this.refusal(401);
      return `Basic ${login.basic}`;
    }
    const parameter = (name: string): string | undefined =>
      new RegExp(`\\bbearer\\s.*?\\b${name}=(?:"([^"]*)"|([^\\s,]+))`, 'i').exec(challenge)?.slice(1).join('');
    const realm = URL.canParse(parameter('realm') ?? '') ? new URL(parameter('realm') ?? '') : null;
    if (!realm || (realm.protocol !== 'https:' && !(isLoopback(realm) && isLoopback(this.origin)))) {
      throw new CollectError('install-failed', `${registry} names no https address to get a token from.`);
    }
    const service = parameter('service');
    const wanted = { ...(service && { service }), scope: `repository:${repository}:pull` };
    let init: RequestInit = { headers: login?.basic ? { authorization: `Basic ${login.basic}` } : {} };
    if (login?.identityToken) {
      const grant = { grant_type: 'refresh_token', refresh_token: login.identityToken, client_id: 'gatehouse' };
      const body = new URLSearchParams({ ...wanted, ...grant }).toString();
      init = { method: 'POST', body, headers: { 'content-type': 'application/x-www-form-urlencoded' } };
    } else for (const [name, value] of Object.entries(wanted)) realm.searchParams.set(name, value);
    const response = await this.patiently(realm, init);
    const issued = parseJson(await response.text(), tokenSchema);
    const bearer = issued?.token || issued?.access_token;
    if (!response.ok || !bearer)
      throw this.refusal(TRANSIENT_STATUSES.includes(response.status) ? response.status : 401);
    return `Bearer ${bearer}`;
  }

  private refusal(status: number): CollectError {
    const { registry, name } = this.reference;
    const otherwise = `For an image that cannot be pulled here: ${FIXES[this.options.surface].catalogue}`;
    if (status === 401 || status === 403) {
      return new CollectError(
        'needs-credentials',
        `${registry} refused to give out ${name}. ${LOGIN_FIX} ${otherwise}`,
      );
    }
    if (status === 404) {
      const message = `${registry} does not have this version of ${name}. Check the name, and the tag or digest.`;
      return new CollectError('install-failed', `${message} ${otherwise}`);
    }
    const cause =
      status === 429 ? 'is limiting pulls. Log in to it, or' : `answered with status ${status}. Check it, and`;
    return new CollectError('unreachable', `${registry} ${cause} try again later.`);
  }
}

/** One conversation with an image's registry, under the address guard. */
export async function withRegistry<T>(
  reference: Reference,
  options: CollectOptions,
  bounds: { timeoutMs: number; maxBytes: number },
  work: (get: RegistryGet) => Promise<T>,
): Promise<T> {
  const { allowedRanges, surface } = options;
  const http = createHttpClient({ ...bounds, allowedRanges, allowHint: surface === 'portal' ? PORTAL_ALLOW_HINT : '' });
  try {
    return await work(new Registry(reference, http, options).get);
  } catch (error) {
    options.signal?.throwIfAborted();
    if (!(error instanceof OutboundError)) throw error;
    const message = `The image could not be pulled. ${error.message.trim()} Otherwise: ${FIXES[surface].catalogue}`;
    throw new CollectError(error.fault === 'redirect' ? 'unreachable' : error.fault, message);
  } finally {
    await http.close();
  }
}
