import { setMaxListeners } from 'node:events';
import { runDelivery } from '@/lib/alerts/run-delivery';
import { prepareToEvaluate } from '@/lib/audit/evaluate/evaluate';
import { closeCallLog } from '@/lib/calls/writer';
import { closeDb } from '@/lib/platform/db';
import { closeQueues } from '@/lib/platform/queue';
import { runStreams } from '@/lib/streams/run-streams';
import { consumeAudits } from './audits';
import { serveHealth } from './health';
import { runScheduler } from './scheduler';

const stop = new AbortController();
setMaxListeners(0, stop.signal);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());

const [healthHost, healthPort] = process.argv.slice(2);
if (healthHost) serveHealth(healthHost, Number(healthPort));

prepareToEvaluate();
consumeAudits(stop.signal);
await Promise.all([runScheduler(stop.signal), runDelivery(stop.signal), runStreams(stop.signal)]);
await closeCallLog();
await closeQueues();
await closeDb();
process.exit(0);
