import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readlinkSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished, vi } from 'vitest';
import { closedAfterTest } from '@/test/fixtures/collecting';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { runInSandbox } from '../sandbox/run';
import { sandboxSpec } from '../sandbox/runtime';
import { startedByRoot } from '../sandbox/spec';
import { isReachableByOthers } from '../sandbox/staging';
import { openNamespace } from './namespace';
import { networkProgram } from './programs';

function processesIn(namespace: string): string[] {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/ns/net`) === namespace;
    } catch {
      return false;
    }
  });
}

it('has no way out, and the server can neither change nor end it', { timeout: 60_000 }, async () => {
  const outside = await closedAfterTest(listenOnLoopback((_, response) => response.end()));
  const namespace = await closedAfterTest(
    openNamespace({ ports: [80], onQuery: () => null, onConnection: (socket) => socket.end('inside') }),
  );
  const connect = (port: string) =>
    `node -e "net.connect(${port}, '127.0.0.1').on('data', (d) => console.log('' + d)).on('error', (e) => console.log(e.code))"`;
  const script = `${networkProgram('ip')} link set lo down 2>/dev/null || echo refused
    tail -n +3 /proc/net/route /proc/net/dev | grep -c 'eth\\|en[ops]'
    grep -l 'read -[r]' /proc/[0-9]*/cmdline | wc -l
    ${connect(new URL(outside.origin).port)}; ${connect('80')}`;
  const spec = namespace.enter(sandboxSpec({ argv: ['sh', '-c', script] }));
  const { stdout } = await runInSandbox(spec, AbortSignal.timeout(50_000));
  expect(stdout.trim().split('\n')).toEqual(['refused', '0', '0', 'ECONNREFUSED', 'inside']);
  await namespace.close();
  expect(() => namespace.enter(spec)).toThrow('closed');
});

it('works for an ordinary user, and ends when Gatehouse is killed', { timeout: 60_000 }, async () => {
  const drop = startedByRoot() && isReachableByOthers(process.execPath);
  const script = `
    import { openNamespace } from '${import.meta.dirname}/namespace.ts';
    import { runInSandbox } from '${import.meta.dirname}/../sandbox/run.ts';
    import { sandboxSpec } from '${import.meta.dirname}/../sandbox/runtime.ts';
    if (${drop}) process.setgroups([]), process.setgid(60123), process.setuid(60123);
    const namespace = await openNamespace({ ports: [80], onQuery: () => null, onConnection: (s) => s.end('inside ') });
    const code = "net.connect(80, '203.0.113.9').on('data', (d) => console.log(d + fs.readlinkSync('/proc/self/ns/net')))";
    const spec = namespace.enter(sandboxSpec({ argv: ['node', '-e', code] }));
    const { stdout, stderr } = await runInSandbox(spec, AbortSignal.timeout(50000));
    console.log(stdout + stderr);`;
  const child = spawn(process.execPath, ['--import', './bin/typescript.mjs', '--input-type=module', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [line] = await once(createInterface(child.stdout), 'line');
  expect(line).toMatch(/^inside net:/);
  const namespace = line.split(' ')[1];
  expect(processesIn(namespace)).not.toEqual([]);
  child.kill('SIGKILL');
  await vi.waitFor(() => expect(processesIn(namespace)).toEqual([]), 20_000);
});
