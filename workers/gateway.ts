import { once } from 'node:events';
import { closeCallLog } from '@/lib/calls/writer';
import { ledger } from '@/lib/gateway/limits/ledger';
import { startGateway } from '@/lib/gateway/serve/start-gateway';
import { closeDb } from '@/lib/platform/db';
import { closeQueues } from '@/lib/platform/queue';

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
const stopped = once(stop.signal, 'abort');

const [host = '127.0.0.1', port, url, launch] = process.argv.slice(2);
const gateway = await startGateway({ host, port: Number(port), launch, url });
await stopped;
await gateway.close();
await closeCallLog();
await Promise.all([ledger.close(), closeQueues()]);
await closeDb();
process.exit(0);
