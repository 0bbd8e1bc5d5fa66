import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lockServer } from '@/lib/inventory/load-server';
import { HOUR, moveClock } from '@/lib/platform/clock';
import { db, transaction } from '@/lib/platform/db';
import { consume } from '@/lib/platform/queue';
import { drain, later, POISONED, TOOLS } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { claimRun } from './claim-run';
import { executeRun } from './execute-run';
import { requeueLostRuns, scheduleRuns } from './schedule-runs';
import { auditJobSchema } from './schemas';

const fleet = useFleet();
const queue = async (id: string) => (await fleet.admin.call(`POST /servers/${id}/runs`)).items[0].id;
const statusOf = async (runId: string) => (await fleet.viewer.call(`GET /runs/${runId}`)).status;

/** A server whose next tool list is held back until `release`, and then says what it is told to. */
async function stalling() {
  let stall = false;
  let reply: ((tools: unknown[]) => void) | undefined;
  const server = await fleet.hosted({
    intercept({ body }, response) {
      if (!stall || body?.method !== 'tools/list') return;
      stall = false;
      reply = (tools) =>
        response.writeHead(200, { 'content-type': 'application/json' }).end(
          JSON.stringify({
            jsonrpc: '2.0',
            id: body.id,
            result: { resultType: 'complete', ttlMs: 0, cacheScope: 'private', tools },
          }),
        );
      return true;
    },
  });
  async function startStalled(signal?: AbortSignal) {
    stall = true;
    reply = undefined;
    const runId = await queue(server.id);
    const running = executeRun(runId, signal);
    const answer = await vi.waitUntil(() => reply, { timeout: 20_000 });
    return { runId, running, release: (tools: unknown[]) => (answer(tools), running) };
  }
  return { ...server, startStalled };
}

test('schedulers racing give each revision one run a slot', async () => {
  const { id } = await fleet.deployed();
  await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, { scopes: ['read'] });
  await drain();
  moveClock(HOUR);
  const created = await Promise.all([scheduleRuns(), scheduleRuns(), scheduleRuns()]);
  expect(created.reduce((sum, count) => sum + count)).toBe(2);
  await drain();
  expect(await scheduleRuns()).toBe(0);
});

test('asking twice queues one run, and an edit of the record queues one too', async () => {
  const { id } = await fleet.hosted();
  expect(await queue(id)).toBe(await queue(id));
  await drain();
  await fleet.owner.call(`PATCH /servers/${id}`, { publisher: 'Example' });
  expect((await fleet.get(id)).live.activeRun).toMatchObject({ status: 'queued', trigger: 'change' });
});

test('a late worker cannot overwrite a newer run, and its progress shows meanwhile', async () => {
  const { id, change, startStalled } = await stalling();
  const late = await startStalled();
  expect((await fleet.get(id)).live.activeRun).toMatchObject({ status: 'running', step: expect.any(String) });
  await change(POISONED);
  await late.release(TOOLS);
  expect(await statusOf(late.runId)).toBe('superseded');
  expect(await fleet.findings(id)).toMatchObject([{ status: 'open' }]);
});

test('a run that read settings which have since been edited is not recorded', async () => {
  const { id, startStalled } = await stalling();
  const stale = await startStalled();
  await fleet.owner.call(`PATCH /servers/${id}/revisions/live`, { scopes: ['write'] });
  await stale.release(POISONED);
  expect(await statusOf(stale.runId)).toBe('superseded');
  expect(await fleet.get(id)).toMatchObject({ live: { snapshot: null, findings: { critical: 0 } } });
});

test('a worker that is told to stop hands its run back', async () => {
  const stop = new AbortController();
  const { runId, running } = await (await stalling()).startStalled(stop.signal);
  stop.abort();
  await running;
  expect(await db().run.findUnique({ where: { id: runId } })).toMatchObject({ status: 'queued', attempts: 0 });
});

test('a run that keeps killing its worker is given up, as incomplete', async () => {
  const runId = await queue((await fleet.hosted()).id);
  for (let crash = 0; crash < 3; crash++) await claimRun(runId);
  await executeRun(runId);
  expect(await fleet.viewer.call(`GET /runs/${runId}`)).toMatchObject({
    status: 'incomplete',
    problem: expect.stringContaining('3 times'),
  });
});

test('a server that timed out moves to the slow queue until it answers again', async () => {
  const { id, startStalled } = await stalling();
  await fleet.admin.call('PATCH /settings', { answerTimeoutSeconds: 1 });
  await (
    await startStalled()
  ).running;
  await fleet.admin.call('PATCH /settings', { answerTimeoutSeconds: 30 });
  const nextQueue = async () => (await db().run.findUniqueOrThrow({ where: { id: await queue(id) } })).queue;
  expect(await nextQueue()).toBe('audit-remote-slow');
  await drain();
  expect(await nextQueue()).toBe('audit-remote');
});

test('a run whose job was lost is swept back onto the queue', async () => {
  const { live } = await fleet.get((await fleet.hosted()).id);
  const data = { revisionId: live.id, slot: 'lost', trigger: 'manual', queue: 'audit-remote', createdAt: new Date(0) };
  const lost = await db().run.create({ data });
  const worker = consume('audit-remote', auditJobSchema, 4, ({ runId }) => executeRun(runId));
  onTestFinished(() => worker.close());
  await requeueLostRuns();
  await expect.poll(() => statusOf(lost.id), { timeout: 30_000 }).toBe('complete');
});

test('a run does not reuse a result that an overlapping run has replaced', async () => {
  const { id, change, startStalled } = await stalling();
  await change(POISONED);
  const first = await startStalled();
  const second = await startStalled();
  await first.release(TOOLS);
  await second.release(POISONED);
  await drain();
  expect(await fleet.findings(id)).toMatchObject([{ severity: 'critical', status: 'open' }]);
});

test('a run that repeats the last adds only its own row, and is void if the settings change meanwhile', async () => {
  const { id, startStalled } = await stalling();
  const rows = () =>
    Promise.all([db().run.count(), db().trailEvent.count(), db().evidence.count(), db().staleTally.count()]);
  await fleet.audit(id);
  const [[runs, ...others], before] = [await rows(), await fleet.get(id)];
  await later(HOUR);
  expect(await rows()).toEqual([runs + 1, ...others]);
  const [latest, earlier] = (await fleet.viewer.call(`GET /servers/${id}/runs`)).items;
  expect(latest).toMatchObject({ status: 'complete', checks: earlier.checks, snapshotDigest: earlier.snapshotDigest });
  expect((await fleet.get(id)).lastRunAt > before.lastRunAt).toBe(true);

  // Whoever holds the server's lock has read its fence, and must not be overtaken.
  const repeat = await startStalled();
  await transaction(async (tx) => {
    await lockServer(tx, id);
    await Promise.race([repeat.release(TOOLS), sleep(700)]);
    expect(await statusOf(repeat.runId)).toBe('running');
  });
  await repeat.running;
  expect(await statusOf(repeat.runId)).toBe('complete');

  const { runId, release } = await startStalled();
  await db().revision.updateMany({ where: { serverId: id }, data: { epoch: { increment: 1 } } });
  await release(TOOLS);
  expect(await statusOf(runId)).toBe('superseded');
});
