import { randomBytes } from 'node:crypto';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { Actor } from '@/lib/access/permissions';
import { closeCallLog, flushEvents } from '@/lib/calls/writer';
import { createOwnToken } from '@/lib/gateway/callers/tokens';
import { endpointOf } from '@/lib/gateway/enforcement/heartbeat';
import { ledger } from '@/lib/gateway/limits/ledger';
import { startGateway } from '@/lib/gateway/serve/start-gateway';
import { MINUTE } from '@/lib/platform/clock';
import { createHttpClient } from '@/lib/platform/http/client';
import { SAMPLE_HOST } from '../samples/access';
import type { SampleName } from '../samples/fleet';

type Call = [tool: string, given: Record<string, unknown>];

/** What an assistant calls to answer one question. */
const CONVERSATIONS = {
  handbook: [
    ['list_sections', {}],
    ['search_handbook', { query: 'travel' }],
    ['get_article', { article_id: 'HB-12' }],
    ['search_handbook', { query: 'expenses', limit: 5 }],
    ['get_article', { article_id: 'HB-31' }],
  ],
  'issue-tracker': [
    ['get_sprint', { project: 'WEB' }],
    ['list_issues', { project: 'WEB', limit: 10 }],
    ['get_sprint', { project: 'APP' }],
    ['list_issues', { project: 'APP' }],
    ['list_issues', { project: 'OPS' }],
  ],
} satisfies Partial<Record<SampleName, Call[]>>;

export interface Traffic {
  converse(name: keyof typeof CONVERSATIONS): Promise<void>;
  stop(): Promise<void>;
}

/** The owner's assistant, calling through a gateway of this process, which shares the moved clock. */
export async function startTraffic(owner: Actor): Promise<Traffic> {
  const { token } = await createOwnToken(owner, { name: 'Sample assistant', expiresInDays: 90 });
  const gateway = await startGateway({ host: SAMPLE_HOST, port: 0 });
  const http = createHttpClient({
    ...{ allowedRanges: [`${SAMPLE_HOST}/32`], timeoutMs: MINUTE, maxBytes: 1_000_000, countsEachBody: true },
    credentials: { origin: gateway.url, headers: { authorization: `Bearer ${token}` } },
  });
  return {
    async converse(name) {
      const client = new Client(
        { name: 'Sample assistant', version: '1.0.0' },
        { versionNegotiation: { mode: 'auto' } },
      );
      const endpoint = new URL(endpointOf(gateway.url, name));
      await client.connect(new StreamableHTTPClientTransport(endpoint, { fetch: http.fetch }));
      const trace = randomBytes(16).toString('hex');
      for (const [tool, given] of CONVERSATIONS[name]) {
        const traceparent = `00-${trace}-${randomBytes(8).toString('hex')}-01`;
        await client.callTool({ name: tool, arguments: given, _meta: { traceparent } });
      }
      await client.close();
      await flushEvents();
    },
    async stop() {
      await http.close();
      await gateway.close();
      await Promise.all([closeCallLog(), ledger.close()]);
    },
  };
}
