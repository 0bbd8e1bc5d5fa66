import { timingSafeEqual } from 'node:crypto';
import { prometheusContentType } from 'prom-client';
import { can } from '@/lib/access/permissions';
import { actorOfToken, bearerToken } from '@/lib/access/tokens';
import { configuredMetricsToken } from '@/lib/platform/config';
import { sha256 } from '@/lib/platform/hash';
import { readMetrics } from './read-metrics';

const NO_STORE = { 'cache-control': 'no-store' };
const HOW = 'Send GATEHOUSE_METRICS_TOKEN, or an API token with the read scope, as "Authorization: Bearer …".\n';

function isMetricsToken(token: string): boolean {
  const configured = configuredMetricsToken();
  return configured !== null && timingSafeEqual(Buffer.from(sha256(token)), Buffer.from(sha256(configured)));
}

/** No cookie counts here, so a scraper may use any host name. */
export async function answerScrape(request: Request): Promise<Response> {
  const token = bearerToken(request);
  if (!token || !isMetricsToken(token)) {
    const actor = token && (await actorOfToken(token));
    if (!actor) return new Response(HOW, { status: 401, headers: { ...NO_STORE, 'www-authenticate': 'Bearer' } });
    if (!can(actor, 'fleet:read')) return new Response(HOW, { status: 403, headers: NO_STORE });
  }
  return new Response(await readMetrics(), { headers: { ...NO_STORE, 'content-type': prometheusContentType } });
}
