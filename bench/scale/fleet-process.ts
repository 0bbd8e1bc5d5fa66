// Any number of remote servers on the official SDKs, at /mcp/N: odd ones keep sessions, even ones are stateless.
import { startHttpServer, type SeenRequest } from '@/test/fixtures/http-server';
import { POISON } from '@/test/fixtures/snapshots';
import { generatedTools } from './generated-tools';

export type Order = { poison: number } | { hangEvery: number } | 'take-requests';
export interface Reply {
  urls?: string[];
  requests?: SeenRequest[];
}

const poisoned = new Set<number>();
let hangEvery = 0;

const numberAt = (path: string): number => Number(path.split('/').at(-1));
const intercept = ({ url }: SeenRequest): boolean => numberAt(url) % hangEvery === 0;

function toolsAt(path: string): object[] {
  const server = numberAt(path);
  const [first, ...rest] = generatedTools(server);
  return [{ ...first, ...(poisoned.has(server) && { description: `Lists invoices. ${POISON}` }) }, ...rest];
}

const hosts = await Promise.all(
  (['both', 'legacy'] as const).map((era) => startHttpServer({ era, tools: [], toolsAt, intercept })),
);
const reply = (message: Reply): unknown => process.send?.(message);

process.on('message', (order: Order) => {
  if (order === 'take-requests') return reply({ requests: hosts.flatMap(({ requests }) => requests.splice(0)) });
  if ('poison' in order) poisoned.add(order.poison);
  else hangEvery = order.hangEvery;
  return reply({});
});
process.on('disconnect', () => process.exit());
reply({ urls: hosts.map(({ url }) => url) });
