// Sweeps of remote servers by real workers. The servers, the database and the workers share this machine.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '@/cli/launcher/processes';
import { MINUTE, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { closeQueues } from '@/lib/platform/queue';
import { scheduleRuns } from '@/lib/runs/schedule-runs';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { REDIS_SERVER, startRedis } from '@/test/launcher/redis';
import { startWorkerProcess, type WorkerProcess } from '@/test/launcher/worker-process';
import { CONCURRENCY } from '@/workers/audits';
import { median, secondsFor } from '../figures';
import { withInstallation, type Installation } from '../installation';
import { addServers, adoptAll, approveByCopy, auditsEnded } from './grow-fleet';
import { replay, startRemoteFleet, type RemoteFleet } from './remote-fleet';

const SERVERS = Number(process.env.BENCH_SERVERS ?? 1000);
const ROUNDS = 3;
const WORKER_START_MS = 4000;
const workers: WorkerProcess[] = [];

const shown = (values: number[]): string => values.map((value) => value.toFixed(1)).join(', ');

async function useWorkers(count: number): Promise<void> {
  await Promise.all(workers.splice(0).map((worker) => worker.stop()));
  while (workers.length < count) workers.push(startWorkerProcess());
}

/** From queueing to the last commit. Throws unless every server got one complete run. */
async function sweep(): Promise<number> {
  await auditsEnded();
  const slot = now();
  const seconds = await secondsFor(() => scheduleRuns(slot).then(auditsEnded));
  const complete = await db().run.count({ where: { slot: slot.toISOString(), status: 'complete' } });
  if (complete !== (await db().server.count())) throw new Error(`Only ${complete} runs were complete.`);
  return seconds;
}

async function firstAudits(remote: RemoteFleet): Promise<void> {
  const added = await db().run.count({ where: { status: 'queued' } });
  const seconds = await secondsFor(() => useWorkers(1).then(auditsEnded));
  console.log(`First audits of ${added} new servers, with the worker's start: ${seconds.toFixed(1)} s`);
  await remote.takeRequests();
}

/** After a plain VACUUM, which frees for reuse what autovacuum would within the hour, and shrinks nothing. */
async function databaseBytes(): Promise<number> {
  await db().$executeRaw`VACUUM ANALYZE`;
  return (await db().$queryRaw<[{ n: number }]>`SELECT pg_database_size(current_database())::float8 AS n`)[0].n;
}

async function againstBareClient(remote: RemoteFleet): Promise<number> {
  const [sweeps, bare, sizes]: [number[], number[], number[]] = [[], [], [await databaseBytes()]];
  let requests = 0;
  while (sweeps.length < ROUNDS) {
    await remote.takeRequests();
    sweeps.push(await sweep());
    const sent = await remote.takeRequests();
    requests = sent.length;
    bare.push(await secondsFor(() => replay(sent, CONCURRENCY['audit-remote'])));
    sizes.push(await databaseBytes());
  }
  console.log(`Sweep of ${SERVERS} unchanged servers: ${shown(sweeps)} s`);
  console.log(`Bare client, the same ${requests} requests: ${shown(bare)} s`);
  console.log(`Sweep ÷ bare client: ${shown(sweeps.map((seconds, at) => seconds / (bare[at] ?? NaN)))}`);
  const growth = sizes.slice(1).map((size, at) => Math.round((size - (sizes[at] ?? 0)) / SERVERS));
  console.log(`Database growth for each run: ${growth.join(', ')} bytes`);
  return median(sweeps);
}

async function timeToPage({ fleet, defer }: Installation, remote: RemoteFleet): Promise<void> {
  const arrivals: Date[] = [];
  const pager = await listenOnLoopback((_request, response) => void (arrivals.push(now()), response.end()));
  defer(pager.close);
  const settings = { kind: 'webhook', url: pager.origin };
  await fleet.admin.call('POST /alert-channels', { name: 'Pager', topics: ['critical'], settings });
  const poisoned = Array.from({ length: 10 }, (_, nth) => Math.floor(((nth + 0.5) * SERVERS) / 10));
  for (const server of poisoned) await remote.poison(server);
  await sweep();
  await eventually(() => arrivals.length >= poisoned.length, MINUTE);
  const findings = await db().finding.findMany({ where: { severity: 'critical' }, orderBy: { openedAt: 'asc' } });
  const delays = findings.map(({ openedAt }, at) => ((arrivals[at]?.getTime() ?? NaN) - openedAt.getTime()) / 1000);
  console.log(`From each of ${findings.length} critical findings to its page, during a sweep: ${shown(delays)} s`);
}

async function withTwoWorkers(backend: string): Promise<void> {
  await useWorkers(2);
  await sleep(WORKER_START_MS);
  const seconds = await sweep();
  console.log(
    `Two workers on ${backend}: ${seconds.toFixed(1)} s, ${workers.map(({ audits }) => audits).join(' + ')} audits`,
  );
}

async function withATenthHanging(remote: RemoteFleet): Promise<void> {
  await useWorkers(1);
  await sleep(WORKER_START_MS);
  await remote.hangEvery(10);
  for (const round of ['newly', 'still']) {
    const slot = now();
    const healthy = { slot: slot.toISOString(), status: 'complete' };
    const seconds = await secondsFor(async () => {
      await scheduleRuns(slot);
      while ((await db().run.count({ where: healthy })) < SERVERS * 0.9) await sleep(200);
    });
    console.log(`The healthy servers, with a tenth ${round} hanging: ${seconds.toFixed(1)} s`);
    await auditsEnded();
  }
}

function peakMegabytes({ pid }: WorkerProcess): number {
  return Math.round(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024);
}

await withInstallation(async (installation) => {
  const { fleet, defer } = installation;
  // So that the workers' own schedulers start no sweep in the middle of one that is timed.
  await fleet.admin.call('PATCH /settings', { auditIntervalMinutes: 1440 });
  const remote = await startRemoteFleet(defer);
  defer(() => useWorkers(0));
  await addServers(fleet, remote, SERVERS);
  await firstAudits(remote);
  await adoptAll(fleet);
  await auditsEnded();
  const usual = await againstBareClient(remote);

  if (process.argv.includes('--large')) {
    await useWorkers(0);
    await addServers(fleet, remote, 10 * SERVERS);
    await approveByCopy();
    await firstAudits(remote);
    await databaseBytes();
    const seconds = await sweep();
    console.log(`Sweep of ${10 * SERVERS}: ${seconds.toFixed(1)} s, ${(seconds / usual).toFixed(1)} times as long`);
    return console.log(`The worker's peak memory, first audits included: ${workers.map(peakMegabytes)} MB`);
  }
  await timeToPage(installation, remote);
  await withTwoWorkers('PostgreSQL');
  if (REDIS_SERVER) {
    const redis = await startRedis();
    defer(redis.stop);
    await closeQueues();
    process.env.REDIS_URL = redis.url;
    await withTwoWorkers('Redis');
    await closeQueues();
    process.env.REDIS_URL = '';
  } else console.log('Two workers on Redis: not measured, as redis-server is not installed');
  await withATenthHanging(remote);
});
