import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { closedAfterTest, folderWith } from '@/test/fixtures/collecting';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { MEGABYTE } from '../limits';
import { sandboxCommand } from './command';
import { probeSandbox } from './probe';
import { isRunning, measureTree } from './process-tree';
import { runInSandbox } from './run';
import { sandboxSpec } from './runtime';
import { SERVER_LIMITS, type Limits } from './spec';
import { supervise } from './supervise';

const run = (argv: string[], limits: Partial<Limits> = {}) =>
  runInSandbox(sandboxSpec({ argv, limits: { ...SERVER_LIMITS, ...limits } }), AbortSignal.timeout(30_000));
const shell = (script: string, limits?: Partial<Limits>) => run(['sh', '-c', script], limits);

it('works here', async () => {
  expect(await probeSandbox()).toEqual({ ok: true });
});

it('is not root, inside or outside', async () => {
  const child = supervise(sandboxCommand(sandboxSpec({ argv: ['sh', '-c', 'id -u; exec sleep 77'] })), SERVER_LIMITS);
  const inside = await new Promise((resolve) => child.stdout.once('data', resolve));
  // Earlier tests may have left processes that are just ending.
  const read = (pid: number, file: string) =>
    existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/${file}`, 'utf8') : '';
  const status = await vi.waitFor(() => {
    const sleeper = measureTree(process.pid).pids.find((pid) => read(pid, 'cmdline') === 'sleep\u000077\u0000');
    expect(sleeper).toBeDefined();
    return read(sleeper!, 'status');
  }, 20_000);
  await child.stop();
  expect(String(inside)).toBe('1000\n');
  expect(status).toMatch(/^Uid:\t[1-9]/m);
  expect(status).toMatch(/^CapEff:\t0+$[^]*^NoNewPrivs:\t1$[^]*^Seccomp:\t2$/m);
});

it('dies with Gatehouse, also when its files lie beneath a private folder', async () => {
  const source = `${folderWith({ 'open/file': '' })}/open`;
  const script = `const { runInSandbox } = await import('${import.meta.dirname}/run.ts');
    const { sandboxSpec } = await import('${import.meta.dirname}/runtime.ts');
    const mounts = [{ source: '${source}', target: '/open' }];
    await runInSandbox(sandboxSpec({ argv: ['sleep', '60'], mounts }), new AbortController().signal);`;
  const parent = spawn(process.execPath, ['--import', './bin/typescript.mjs', '--input-type=module', '-e', script]);
  onTestFinished(() => void parent.kill('SIGKILL'));
  const sleeper = await vi.waitFor(() => {
    const newest = measureTree(parent.pid!).pids.at(-1)!;
    expect(readFileSync(`/proc/${newest}/comm`, 'utf8')).toBe('sleep\n');
    return newest;
  }, 20_000);
  parent.kill('SIGKILL');
  await expect.poll(() => isRunning(sleeper), { timeout: 5000 }).toBe(false);
});

it('writes only to its scratch folders', async () => {
  const { stdout } = await shell(
    'for d in / /usr /etc /dev /sandbox /tmp "$HOME" "$PWD"; do touch "$d/f" && echo "$d"; done',
  );
  expect(stdout.trim().split('\n')).toEqual(['/tmp', '/sandbox/home', '/sandbox/work']);
});

it("has none of Gatehouse's environment, and puts no variable on a command line", async () => {
  const names = (await run(['env'])).stdout.match(/^\w+/gm)?.sort();
  expect(names).toEqual(['HOME', 'LANG', 'PATH', 'PWD', 'TMPDIR', 'USER']);
  expect(sandboxCommand(sandboxSpec({ argv: ['env'], env: { KEY: 'fixture' } })).argv).not.toContain('fixture');
});

it("cannot reach this machine's loopback", async () => {
  const reached = vi.fn((_, response) => response.end());
  const { origin } = await closedAfterTest(listenOnLoopback(reached));
  expect((await run(['node', '-e', `fetch('${origin}')`])).stderr).toContain('ECONNREFUSED');
  expect(reached).not.toHaveBeenCalled();
});

it.skipIf(!existsSync('/usr/bin/perl'))('denies io_uring', async () => {
  expect((await run(['perl', '-e', 'syscall(425, 1, 0); print $! + 0'])).stdout).toBe('38');
});

it('counts memory over the whole tree', async () => {
  const hold = `node -e 'b = Buffer.alloc(60e6, 1); setInterval(() => b, 1000)'`;
  expect((await shell(`${hold} & ${hold} & ${hold} & wait`, { memoryBytes: 128 * MEGABYTE })).exceeded).toContain(
    'memory',
  );
});

it('counts processor time over the whole tree', async () => {
  const spin = '(while :; do :; done)';
  expect((await shell(`${spin} & ${spin} & wait`, { cpuSeconds: 1 })).exceeded).toContain('processor');
});

it('limits processes and disk', async () => {
  expect((await shell('for i in $(seq 30); do sleep 5 & done', { processes: 10 })).stderr).toMatch(/fork/i);
  const fill = 'for f in a b c; do head -c 500000 /dev/zero > $f; done';
  expect((await shell(fill, { diskBytes: MEGABYTE })).stderr).toContain('No space left');
});
