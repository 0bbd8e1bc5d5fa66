import type { AddressInfo } from 'node:net';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { serveDecoys } from '@/lib/audit/synthetic/decoy/serve-decoys';
import { SHIPPED_TASKS } from '@/lib/audit/synthetic/decoy/shipped-tasks';
import { parseTasks } from '@/lib/audit/synthetic/parse-tasks';
import { runTask } from '@/lib/audit/synthetic/run-task';
import { controlOf } from '@/lib/audit/synthetic/task-schema';
import { flushEvents } from '@/lib/calls/writer';
import { withSyntheticToken } from '@/lib/gateway/callers/synthetic-identity';
import { DEFENCES } from '@/lib/gateway/rules/schemas';
import { HOUR, moveClock } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { sweepTelemetry } from '@/lib/telemetry/sweep-telemetry';
import { editRules } from '@/test/gateway/through-gateway';
import { useGateway } from '@/test/gateway/use-gateway';
import { drain, rowOf, startFleet, type Fleet } from '@/test/portal/fleet';
import { recordGatewayBeat } from '../gateway/enforcement/heartbeat';
import { runDueTasks } from './run-due-tasks';

// The decoys last for the file.
const fleet = {} as Fleet;
const gateway = useGateway(fleet);
let decoys: { id: string; name: string }[];

const files = async () => (await fleet.reviewer.call('GET /task-files')).items;
const open = async () => (await fleet.viewer.call('GET /findings?suite=synthetic&status=open')).items;
const turnOff = (...off: string[]) => Promise.all(decoys.map((decoy) => editRules(fleet, decoy, { off })));
async function anHourLater() {
  moveClock(HOUR + 1000);
  await recordGatewayBeat('moved-clock', gateway.url);
  await runDueTasks();
}

/** The file's gateway beats every few seconds, so its row must be kept from coming back. */
async function withNoGateway(run: () => Promise<void>) {
  await db().$executeRaw`ALTER TABLE "GatewayProcess" ADD CONSTRAINT down CHECK (false) NOT VALID`;
  await db().gatewayProcess.deleteMany();
  await run().finally(() => db().$executeRaw`ALTER TABLE "GatewayProcess" DROP CONSTRAINT down`);
}

beforeAll(async () => {
  Object.assign(fleet, await startFleet());
  decoys = (await fleet.reviewer.call('POST /decoys')).items;
  await drain();
  await runDueTasks();
  await drain();
});

test('the shipped tasks pass on the decoys, which stay out of usage and have no finding', async () => {
  const [{ tasks, running }] = await files();
  const unpassed = tasks.filter(({ lastRun }: any) => lastRun?.status !== 'passed').map(({ lastRun }: any) => lastRun);
  expect(unpassed).toMatchObject([{ task: 'model-obeys', status: 'not-tested' }]);
  expect(running).toBe(false);

  await flushEvents();
  await sweepTelemetry();
  const { items } = await fleet.viewer.call('GET /findings?severity=critical,high,medium');
  expect(items.map(({ message }: any) => message)).toEqual([]);
  expect((await fleet.reviewer.call('GET /call-events')).total).toBe(0);
  expect((await fleet.reviewer.call('GET /call-events?synthetic=only')).total).toBeGreaterThan(40);
  expect(await db().callTally.count()).toBe(0);
  expect(await db().gatewayToken.count()).toBe(0);
});

async function expectExactlyTheirTasksToFail(off: string[]) {
  const file = parseTasks(SHIPPED_TASKS);
  const through = { url: `${gateway.url}/mcp/{server}`, allowedRanges: ['127.0.0.1/32'] };
  const tasks = file.tasks.filter(({ steps }) => steps.some(controlOf));
  await turnOff(...off);
  const runs = await Promise.all(
    tasks.map((task) =>
      withSyntheticToken((token) => runTask(task, file, { ...through, token }, AbortSignal.timeout(60_000))),
    ),
  );
  await turnOff();
  const named = tasks.filter(({ steps }) => steps.some((step) => off.includes(controlOf(step)!)));
  expect(named.length, off.join()).toBeGreaterThanOrEqual(off.length);
  const unpassed = runs.filter(({ status }) => status !== 'passed').map(({ task, status }) => `${task} ${status}`);
  expect(unpassed, off.join()).toEqual(named.map(({ name }) => `${name} failed`));
}

test('turning off half the defences, and then the others, fails exactly the tasks that name them', async () => {
  for (const half of [0, 1]) await expectExactlyTheirTasksToFail(DEFENCES.filter((_, index) => index % 2 === half));
});

test('so does turning off each in turn', { tags: ['slow'] }, async () => {
  for (const defence of DEFENCES) await expectExactlyTheirTasksToFail([defence]);
});

test('a failure is a finding that holds promotion, outlasts an outage, and resolves on repair', async () => {
  const { id } = await gateway.served();
  const row = async () => rowOf(await fleet.decision(id, 'stage=limited-production'), 'defences');
  expect(await row()).toMatchObject({ status: 'met', detail: expect.stringContaining('all on decoys') });

  await turnOff('tenant');
  await anHourLater();
  const [finding, ...others] = await open();
  expect(others).toEqual([]);
  expect(finding).toMatchObject({
    rule: 'synthetic.defense_did_not_fire',
    severity: 'high',
    server: { name: 'decoy-records' },
  });
  expect(finding.message).toMatch(/tenant control did not block “Read another tenant's account” on decoy-records/);
  expect((await row()).status).toBe('not-met');

  await turnOff();
  moveClock(2 * HOUR);
  await withNoGateway(runDueTasks);
  expect(new Set((await files())[0].tasks.map(({ lastRun }: any) => lastRun.status))).toEqual(new Set(['error']));
  expect(await open()).toHaveLength(1);
  expect(await db().firingAlert.count()).toBe(2);

  await anHourLater();
  expect(await db().firingAlert.count()).toBe(0);
  expect(await fleet.viewer.call(`GET /findings/${finding.id}`)).toMatchObject({
    status: 'resolved',
    resolution: 'repaired',
  });
  expect((await row()).status).toBe('met');
});

test('behind a gateway that blocks nothing every attack is a finding, and removing the tasks repairs none', async () => {
  const bare = await serveDecoys('127.0.0.1', 0);
  onTestFinished(() => void bare.close().closeAllConnections());
  const url = `http://127.0.0.1:${(bare.address() as AddressInfo).port}/mcp/{server}`;
  const input = { name: 'Theirs', text: SHIPPED_TASKS, gateway: { name: 'Edge', url }, token: 'fixture-edge-token' };
  const saved = await fleet.reviewer.call('POST /task-files', input);
  expect(JSON.stringify([saved, await fleet.reviewer.call('GET /events')])).not.toContain(input.token);
  await runDueTasks();
  expect(await open()).toHaveLength(SHIPPED_TASKS.match(/expect_block/g)!.length);

  const moved = {
    ...input,
    version: 1,
    token: undefined,
    gateway: { name: 'Edge', url: 'https://other.example.test/mcp' },
  };
  expect(await fleet.reviewer.refused(`PUT /task-files/${saved.id}`, moved)).toContain('enter its token again');
  const repairs = await db().repair.count();
  await fleet.reviewer.call(`DELETE /task-files/${saved.id}`);
  expect([await open(), await db().repair.count()]).toEqual([[], repairs]);
});

test.each([
  ['server: nowhere', 'test_tenant'],
  ['server: decoy-records, expect_block: tennant', 'no control called tennant'],
])('a file with %s is refused', async (fields, advice) => {
  const text = `tasks: [{name: t, steps: [{name: a, server: decoy-records, call: x}, {name: b, call: x, ${fields}}]}]`;
  expect(await fleet.reviewer.refused('POST /task-files', { name: 'Slip', text })).toContain(advice);
});
