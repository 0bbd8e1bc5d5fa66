import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startCluster, type Cluster } from '@/cli/launcher/postgres/cluster';
import { clusterLayout } from '@/cli/launcher/postgres/layout';
import { recordedPostmaster } from '@/cli/launcher/postgres/running';
import { runSweep } from '@/cli/sweep/run-sweep';
import { now } from '@/lib/platform/clock';
import { closeDb, db } from '@/lib/platform/db';
import { migrate } from '@/lib/platform/migrate';
import { closeQueues, consume } from '@/lib/platform/queue';
import { executeRun } from '@/lib/runs/execute-run';
import { scheduleRuns } from '@/lib/runs/schedule-runs';
import { auditJobSchema, UNFINISHED } from '@/lib/runs/schemas';
import { startHttpServer, type HttpServer } from '@/test/fixtures/http-server';
import { listenOnLoopback, type Loopback } from '@/test/fixtures/loopback';
import { POISON, toolNamed } from '@/test/fixtures/snapshots';
import { REDIS_SERVER, startRedis } from '@/test/launcher/redis';
import { startWorkerProcess, type WorkerProcess } from '@/test/launcher/worker-process';
import { drain, startFleet } from '@/test/portal/fleet';

const NAMES = ['alder', 'birch', 'cedar', 'dogwood', 'elm', 'fig', 'ginkgo', 'hazel', 'ivy', 'juniper'];
const patiently = { timeout: 110_000, interval: 250 };

let cluster: Cluster, remote: HttpServer, pager: Loopback;
let workers: WorkerProcess[] = [];
let poisoned = false;
/** Servers that take requests and do not answer, and the requests that wait for them. */
const silent = { names: [] as string[], waiting: [] as (() => void)[] };
const pages = { up: true, refused: 0, ids: new Set<string>() };

function toolsAt(path: string) {
  const name = path.split('/').at(-1);
  return [toolNamed(`${name}_search`, `Searches the ${name} wiki. ${poisoned ? POISON : ''}`)];
}

function speakAgain() {
  silent.names = [];
  for (const answer of silent.waiting.splice(0)) answer();
}

const stopWorkers = (signal?: NodeJS.Signals) => Promise.all(workers.splice(0).map((worker) => worker.stop(signal)));

// A database of its own, since one test crashes it.
beforeAll(async () => {
  cluster = await startCluster(process.env.GATEHOUSE_DATA_DIR!, { durable: false });
  await migrate((process.env.DATABASE_URL = cluster.url));
  remote = await startHttpServer({
    tools: [],
    toolsAt,
    holdUp: async ({ url }) => {
      if (silent.names.some((name) => url.endsWith(name))) await new Promise<void>((go) => silent.waiting.push(go));
    },
  });
  pager = await listenOnLoopback((request, response) => {
    if (pages.up) pages.ids.add(String(request.headers['webhook-id']));
    else pages.refused++;
    response.writeHead(pages.up ? 200 : 503).end();
  });
  const fleet = await startFleet();
  await fleet.admin.call('PATCH /settings', { auditIntervalMinutes: 1440 });
  const serverIds = [];
  for (const name of NAMES) serverIds.push(await fleet.add(`${remote.url}/${name}`));
  await fleet.reviewer.call('POST /adoptions', { serverIds, stage: 'production', reason: 'In use.' });
  await drain();
  const settings = { kind: 'webhook', url: pager.origin };
  await fleet.admin.call('POST /alert-channels', { name: 'Pager', topics: ['critical'], settings });
});

afterAll(async () => {
  speakAgain();
  await stopWorkers('SIGKILL');
  await closeQueues();
  await closeDb();
  await Promise.all([remote.close(), pager.close(), cluster.stop()]);
});

async function counts() {
  const totals = await db().findingTotal.aggregate({ where: { severity: 'critical' }, _sum: { total: true } });
  return {
    runs: await db().run.count(),
    completeRuns: await db().run.count({ where: { status: 'complete' } }),
    changesInTrail: await db().trailEvent.count({ where: { type: 'audit.changed' } }),
    countedCriticals: Number(totals._sum.total),
    deliveries: await db().alertDelivery.count({ where: { status: 'sent' } }),
    pages: pages.ids.size,
  };
}

/** Poisons or repairs every server, sweeps through a fault, and expects each consequence exactly once. */
async function expectOneOfEach(sweep: () => Promise<unknown>) {
  const before = await counts();
  poisoned = !poisoned;
  await sweep();

  const more = (count: keyof typeof before, by = NAMES.length) => ({ [count]: before[count] + by });
  const expected = {
    ...{ ...more('runs'), ...more('completeRuns'), ...more('changesInTrail') },
    ...{ ...more('countedCriticals', poisoned ? NAMES.length : 0), ...more('deliveries'), ...more('pages') },
  };
  await expect.poll(() => counts().catch(String), patiently).toEqual(expected);
  const criticals = await db().finding.findMany({ where: { severity: 'critical' }, select: { status: true } });
  expect(criticals).toEqual(NAMES.map(() => ({ status: poisoned ? 'open' : 'resolved' })));
  expect(await db().alertDelivery.count()).toBe(expected.deliveries);
  expect(await db().trailEvent.count()).toBe(Number((await db().trailHead.findFirstOrThrow()).seq));
}

/** Strikes when half of the fleet has been audited and the other half is being listed. */
async function midSweep(fault: () => Promise<unknown>) {
  silent.names = NAMES.slice(5);
  await scheduleRuns(now());
  const halfway = async () => (await db().run.count({ where: { status: { in: UNFINISHED } } })) === 5;
  await vi.waitUntil(async () => silent.waiting.length >= 5 && (await halfway()), patiently);
  await fault();
  speakAgain();
}

test('a tenth of the fleet hanging does not hold up the rest', { tags: ['slow'] }, () =>
  expectOneOfEach(async () => {
    // The first in line hangs, and there is one place.
    const first = await db().revision.findFirstOrThrow({ orderBy: { id: 'asc' } });
    silent.names = [first.target.split('/').at(-1)!];
    await scheduleRuns(now());
    consume('audit-remote', auditJobSchema, 1, ({ runId }) => executeRun(runId, undefined, { givesWay: true }));
    const unfinished = { where: { status: { in: UNFINISHED } }, select: { revisionId: true, queue: true } };
    await expect
      .poll(() => db().run.findMany(unfinished), patiently)
      .toEqual([{ revisionId: first.id, queue: 'audit-remote-slow' }]);
    await closeQueues();
    speakAgain();
    workers = [startWorkerProcess()];
  }),
);

describe('with a worker running', { tags: ['slow'] }, () => {
  beforeEach(() => {
    if (workers.length === 0) workers = [startWorkerProcess()];
  });

  test('an alert receiver that is down for a while gets every page', () =>
    expectOneOfEach(async () => {
      pages.up = false;
      await scheduleRuns(now());
      await vi.waitUntil(() => pages.refused >= 2, patiently);
      pages.up = true;
    }));

  test('PostgreSQL crashing in the middle of a sweep', () =>
    expectOneOfEach(() =>
      midSweep(async () => {
        const layout = clusterLayout(process.env.GATEHOUSE_DATA_DIR!);
        process.kill(recordedPostmaster(layout)!.pid, 'SIGQUIT');
      }),
    ));

  test('kill -9 of the worker in the middle of its audits', () =>
    expectOneOfEach(async () => {
      await midSweep(() => stopWorkers('SIGKILL'));
      workers = [startWorkerProcess()];
    }));

  test('two schedulers at once, beside the worker’s own', () =>
    expectOneOfEach(async () => {
      await db().$executeRaw`UPDATE "Run" SET "createdAt" = "createdAt" - interval '2 days', slot = id`;
      const printed = vi.spyOn(console, 'log').mockImplementation(() => {});
      const sweep = () => runSweep({ work: false, wait: 2, format: 'json' });
      await Promise.all([sweep(), sweep()]);
      const summary = { servers: 10, incomplete: 0, openFindings: { critical: poisoned ? 10 : 0 } };
      expect(printed.mock.calls.map(([text]) => JSON.parse(text))).toMatchObject([summary, summary]);
    }));
});

test.skipIf(!REDIS_SERVER)('Redis coming back empty in the middle of a sweep', { tags: ['slow'] }, async () => {
  const redis = await startRedis();
  onTestFinished(async () => void (await stopWorkers('SIGKILL').then(closeQueues).then(redis.stop)));
  await stopWorkers().then(closeQueues);
  vi.stubEnv('REDIS_URL', redis.url);
  await expectOneOfEach(async () => {
    await scheduleRuns(now());
    await redis.restart();
    silent.names = NAMES.slice(5);
    workers = [startWorkerProcess()];
    await vi.waitUntil(() => silent.waiting.length >= 5, patiently);
    await redis.restart();
    speakAgain();
  });
});
