import { catalogueOfCard } from '@/lib/audit/card/card-catalogue';
import { CARD_PATHS, interfacesOf, isCard, listOf, type Card } from '@/lib/audit/card/read-card';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Credentials } from '@/lib/audit/model/launch';
import type { Unobserved } from '@/lib/audit/model/unobserved';
import { isObject } from '@/lib/audit/snapshot/json';
import { shorten } from '@/lib/audit/text/shorten';
import { messageOf } from '@/lib/platform/errors';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import { CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import { LIST_LIMITS } from '../limits';
import { endpointOf } from '../mcp/endpoint';
import type { LiveListing } from '../mcp/list-catalogue';
import { isOutageStatus } from '../oauth/oauth-error';
import { requestJson } from './request-json';

/** Without it, an agent that speaks both versions sends a translation, which its signature does not fit. */
const HEADERS = { 'a2a-version': '1.0' };
const BESIDE_TIMEOUT_MS = 5000;

/** The address may be the card's own, an origin, or the folder of one agent among several. */
function placesFor(url: URL): URL[] {
  if (url.pathname.endsWith('.json')) return [url];
  const folder = url.pathname.replace(/\/+$/, '');
  const paths = [...CARD_PATHS.map((path) => folder + path), ...(folder ? [url.pathname, ...CARD_PATHS] : [])];
  return paths.map((pathname) => Object.assign(new URL(url), { pathname }));
}

/** Where a card was promised, a broken one is still taken, so that its faults can be named. */
const isMeantAsCard = (json: unknown): json is Card =>
  isCard(json) || (isObject(json) && ('skills' in json || ('name' in json && !('error' in json))));

function explained(error: unknown): never {
  if (!(error instanceof OutboundError)) throw error;
  throw new CollectError(error.fault === 'redirect' ? 'unreachable' : error.fault, error.message);
}

/** An agent's card, as the listing that its snapshot is made from. */
export async function listAgent(
  address: string,
  credentials: Credentials,
  options: CollectOptions,
): Promise<Omit<LiveListing, 'transport'> & { transport: null }> {
  const { url, headers, identity } = endpointOf(address, credentials, options.surface);
  options.onProgress?.('Reading the agent card');
  let denial: number | undefined;
  for (const place of placesFor(url)) {
    const request = { url: place, headers: HEADERS, credentials: headers, followsRedirect: () => true };
    const { status, json } = await requestJson(request, options).catch(explained);
    if (status >= 500 || status === 429) {
      throw new CollectError('unreachable', `The agent answered HTTP ${status}. Try again later.`);
    }
    if (status === 401 || status === 403) denial ??= status;
    if (status !== 200 || !isMeantAsCard(json)) continue;
    if (listOf(json, 'skills').length > LIST_LIMITS.entries) {
      throw new CollectError('too-large', `The card has over ${LIST_LIMITS.entries} skills.`);
    }
    const protocolVersion = shorten(`A2A ${interfacesOf(json)[0]?.version ?? ''}`.trim(), 40);
    return { catalogue: catalogueOfCard(json), protocolVersion, transport: null, identity, cutShort: null };
  }
  if (denial) {
    const message = `Needs credentials: the agent answered HTTP ${denial} for its card. ${FIXES[options.surface].headers}`;
    throw new CollectError('needs-credentials', message);
  }
  const message = `No agent card was found at ${url.host}. Give the card’s own address, which usually ends in ${CARD_PATHS[0]}.`;
  throw new CollectError('protocol', message);
}

/** The public card at an MCP server's origin: two requests at most, with no credential and no redirect. */
export async function findCardBeside(origin: string, options: CollectOptions): Promise<{ card: Card } | Unobserved> {
  const brief = { ...options, timeoutMs: Math.min(options.timeoutMs, BESIDE_TIMEOUT_MS) };
  const unknown = (why: string) => ({ skipped: `An agent card beside this server could not be looked for. ${why}` });
  let outcome: Unobserved = { notApplicable: 'No agent card was found beside this server.' };
  for (const path of CARD_PATHS) {
    const request = { url: new URL(path, origin), headers: HEADERS, credentials: {}, followsRedirect: () => false };
    try {
      const { status, json } = await requestJson(request, brief);
      if (status === 200 && isCard(json)) return { card: json };
      if (isOutageStatus(status) && status !== 501) outcome = unknown(`It answered HTTP ${status}.`);
      if (status === 429) break;
    } catch (error) {
      options.signal?.throwIfAborted();
      // A redirect is an answer: many sites send every unknown path to their front page.
      return error instanceof OutboundError && error.fault === 'redirect' ? outcome : unknown(messageOf(error));
    }
  }
  return outcome;
}
