// Any number of remote servers on the official SDKs, at /mcp/N: odd ones keep sessions, even ones are stateless.
import { startHttpServer, type SeenRequest } from '@/test/fixtures/http-server';
import { POISON } from '@/test/fixtures/snapshots';
import { generatedTools } from './generated-tools';

export type Order = { poison: number } | 'take-requests';
export interface Reply {
  urls?: string[];
  requests?: SeenRequest[];
}

const poisoned = new Set<number>();

function toolsAt(path: string): object[] {
  const server = Number(path.split('/').at(-1));
  const [first, ...rest] = generatedTools(server);
  return [{ ...first, ...(poisoned.has(server) && { description: `Lists invoices. ${POISON}` }) }, ...rest];
}

const hosts = await Promise.all((['both', 'legacy'] as const).map((era) => startHttpServer({ era, tools: [], toolsAt })));
const reply = (message: Reply): unknown => process.send?.(message);

process.on('message', (order: Order) => {
  if (order === 'take-requests') return reply({ requests: hosts.flatMap(({ requests }) => requests.splice(0)) });
  poisoned.add(order.poison);
  return reply({});
});
process.on('disconnect', () => process.exit());
reply({ urls: hosts.map(({ url }) => url) });
