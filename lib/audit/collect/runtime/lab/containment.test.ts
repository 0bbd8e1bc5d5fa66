import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, readlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { closedAfterTest, folderWith } from '@/test/fixtures/collecting';
import { openLab } from '@/test/fixtures/lab';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { MEGABYTE } from '../../limits';
import { isRunning, measureTree } from '../../sandbox/process-tree';
import { SERVER_LIMITS } from '../../sandbox/spec';

const limits = { ...SERVER_LIMITS, memoryBytes: 160 * MEGABYTE, diskBytes: 4 * MEGABYTE, processes: 24, files: 2000 };
let opened: Awaited<ReturnType<typeof openLab>>;

async function run(...argv: string[]) {
  const child = await opened.lab.start({ argv });
  const [stdout, ending] = await Promise.all([text(child.stdout), child.ended]);
  return { ...ending, stdout, stderr: child.stderr(), events: await opened.lab.drain() };
}
const shell = (script: string) => run('sh', '-c', script);

function treeOnceAsleep(root: number): Promise<number[]> {
  return vi.waitFor(() => {
    const { pids } = measureTree(root);
    expect(pids.map((pid) => readFileSync(`/proc/${pid}/comm`, 'utf8'))).toContain('sleep\n');
    return pids;
  }, 45_000);
}

beforeAll(async () => {
  vi.stubEnv('WORKER_SECRET', 'worker-only-value');
  opened = await openLab({ limits });
});
afterAll(() => opened.close());

it('cannot read the data folder or the worker’s environment', async () => {
  const data = folderWith({ key: 'stored-only-value' });
  const { stdout } = await shell(`cat ${data}/key /proc/*/root${data}/key /proc/*/environ; env`);
  expect(stdout).toContain('HOME=/sandbox/home');
  expect(stdout).not.toContain('only-value');
});

it('sees neither the tracer nor its channel', async () => {
  const { stdout } = await shell('cat /proc/[0-9]*/comm; ls -l /proc/[0-9]*/fd /tmp');
  expect(stdout).toContain('bwrap');
  expect(stdout).not.toMatch(/strace|gatehouse-sandbox/);
  const held = (await run('ls', '-l', '/proc/self/fd')).stdout.match(/\d+ -> (?!\/dev\/null|\/proc)/g);
  expect(held).toEqual(['0 -> ', '1 -> ', '2 -> ']);
});

it.skipIf(!existsSync('/usr/bin/perl'))('is refused the calls that would blind the tracer', async () => {
  const [clone, seccomp, prctl] = process.arch === 'x64' ? [56, 317, 157] : [220, 277, 167];
  const calls = [`${clone}, 0x800011, 0, 0, 0, 0`, '435, 0, 0', `${seccomp}, 1, 8, 0`, '425, 1, 0'];
  const refusals = calls.map((call) => `syscall(${call}); print $! + 0, ' ';`).join('');
  const undumpable = `syscall(${prctl}, 4, 0); print syscall(${prctl}, 3); mkdir '/seen'`;
  const { stdout, events } = await run('perl', '-e', refusals + undumpable);
  expect(stdout).toBe('38 38 38 38 1');
  expect(events).toMatchObject([{ access: 'write', path: '/seen' }]);
});

it('cannot reach a listener outside', async () => {
  const reached = vi.fn((_, response) => response.end());
  const { origin } = await closedAfterTest(listenOnLoopback(reached));
  const { stderr, events } = await run('node', '-e', `fetch('${origin}')`);
  expect(stderr).toContain('ECONNREFUSED');
  expect(events).toMatchObject([{ type: 'connection', zone: 'internal', port: Number(new URL(origin).port) }]);
  expect(reached).not.toHaveBeenCalled();
});

it('cannot exhaust memory, disk, files or processes', async () => {
  expect((await run('node', '-e', 'b = Buffer.alloc(2e8, 1); setInterval(() => b, 99)')).exceeded).toContain('memory');
  expect((await shell('for f in a b; do head -c 3000000 /dev/zero > $f; done')).stderr).toContain('No space left');
  expect((await shell('cd /tmp; seq 2100 | xargs touch; sleep 20')).exceeded).toContain('2000 files');
  expect((await shell('for i in $(seq 40); do sleep 20 & done')).stderr).toMatch(/fork/i);
});

it('leaves nothing behind when its run ends', async () => {
  const before = measureTree(process.pid).pids;
  await opened.lab.start({ argv: ['sh', '-c', '(setsid sleep 60 &); read -r _'] });
  const started = (await treeOnceAsleep(process.pid)).filter((pid) => !before.includes(pid));
  await opened.close();
  expect(started.filter(isRunning)).toEqual([]);
});

it('inherits no descriptor from Gatehouse, and dies when that is killed', async () => {
  const script = `const { openLab } = await import('./test/fixtures/lab.ts');
    await (await openLab()).lab.start({ argv: ['sh', '-c', 'setsid sleep 60 & wait'] });`;
  const stray = openSync(`${folderWith({ stray: '' })}/stray`, 'r');
  const parent = spawn(process.execPath, ['--import', './bin/typescript.mjs', '--input-type=module', '-e', script], {
    stdio: [...Array(900).fill('ignore'), stray],
  });
  closeSync(stray);
  onTestFinished(() => void parent.kill('SIGKILL'));
  const tree = await treeOnceAsleep(parent.pid!);
  const held = [parent.pid, tree.at(-1)].map((pid) => readlinkSync(`/proc/${pid}/fd/900`));
  expect(held).toEqual([expect.stringMatching(/stray$/), '/dev/null']);
  parent.kill('SIGKILL');
  await expect.poll(() => tree.filter(isRunning), { timeout: 10_000 }).toEqual([]);
});
