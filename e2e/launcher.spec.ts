import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { freePort } from '@/cli/launcher/ports';
import { inspectProcess } from '@/cli/launcher/processes';
import { descendants, npmStart } from '@/test/launcher/launch';

test.describe.configure({ mode: 'serial', timeout: 180_000 });

const patiently = { timeout: 60_000 };
const started: ReturnType<typeof npmStart>[] = [];
let folder: string;
let port: number;

function start(onPort = port, dataDir = 'data', ...flags: string[]) {
  const gatehouse = npmStart(onPort, join(folder, dataDir), { flags });
  started.push(gatehouse);
  return gatehouse;
}

const health = () =>
  fetch(`http://127.0.0.1:${port}/api/health`).then(
    (response) => response.status,
    () => 'down',
  );

async function expectAllToEnd(processes: ReturnType<typeof descendants>) {
  expect(processes.map(({ command }) => command).join('\n')).toMatch(/postgres[^]*bin\/worker/);
  await expect.poll(() => processes.filter(({ pid }) => inspectProcess(pid)), patiently).toEqual([]);
}

test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'gatehouse-launcher-'));
  port = await freePort();
});
test.afterEach(async () => {
  for (const { npm, ended } of started.splice(0)) {
    npm.kill();
    await ended;
  }
});
test.afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('npm start serves, refuses a second start, and Ctrl-C stops everything', { tag: '@slow' }, async () => {
  const gatehouse = start();
  await gatehouse.ready;
  expect(gatehouse.output()).toContain(`running at http://127.0.0.1:${port}`);
  expect(await health()).toBe(200);
  const link = /one-time link:\s+(\S+)/.exec(gatehouse.output())![1]!;
  expect((await fetch(link)).status).toBe(200);

  await Promise.all([
    expect(start(await freePort()).ready).rejects.toThrow('Gatehouse is already running on'),
    expect(start(port, 'other').ready).rejects.toThrow(`Port ${port} is in use`),
  ]);

  const processes = descendants(gatehouse.npm.pid!);
  gatehouse.pressCtrlC();
  await expectAllToEnd(processes);
  expect(await health()).toBe('down');
});

test('after kill -9 the children end by themselves, and a start straight away works', { tag: '@slow' }, async () => {
  const killed = start();
  await killed.ready;
  const processes = descendants(killed.npm.pid!);
  process.kill(processes[0]!.pid, 'SIGKILL');

  const next = start();
  await next.ready;
  expect(next.output()).not.toContain('migration');
  expect(await health()).toBe(200);
  await expectAllToEnd(processes);
});

test('a crashed portal or worker is restarted, and SIGTERM to npm stops everything', { tag: '@slow' }, async () => {
  const gatehouse = start();
  await gatehouse.ready;
  const services = () =>
    descendants(gatehouse.npm.pid!).filter(({ command }) => /next-server|bin\/worker/.test(command));
  for (const { pid } of services()) process.kill(pid, 'SIGKILL');
  await expect.poll(gatehouse.output, patiently).toContain('The worker stopped (signal SIGKILL)');
  await expect.poll(() => services().length, patiently).toBe(2);
  await expect.poll(health, patiently).toBe(200);

  const processes = descendants(gatehouse.npm.pid!);
  gatehouse.npm.kill('SIGTERM');
  expect(await gatehouse.ended).toBe(0);
  await expectAllToEnd(processes);
});

test('an interrupted demo starts over, a whole one is kept, and neither starts as real', { tag: '@slow' }, async () => {
  const interrupted = start(port, 'demo', '--demo');
  interrupted.ready.catch(() => {});
  await expect.poll(interrupted.output, { timeout: 120_000 }).toContain('day 10 of 30');
  interrupted.pressCtrlC();
  await interrupted.ended;
  expect(interrupted.output()).not.toContain('day 30 of 30');
  await expect(start(port, 'demo').ready).rejects.toThrow('Add --demo');

  for (const playsHistory of [true, false]) {
    const demo = start(port, 'demo', '--demo');
    await demo.ready;
    expect([await health(), demo.output().includes('day 30 of 30')]).toEqual([200, playsHistory]);
    demo.pressCtrlC();
    await demo.ended;
  }
});
