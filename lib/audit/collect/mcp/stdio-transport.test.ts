import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { expect, it } from 'vitest';
import type { Sandboxed } from '../sandbox/supervise';
import { SandboxTransport } from './stdio-transport';

it('blames a flood of small messages on their number, not their size', async () => {
  const stdout = new PassThrough();
  const child = { stdout, ended: new Promise(() => {}) } as unknown as Sandboxed;
  const ending = new AbortController();
  await new SandboxTransport(child, { signal: ending.signal, fail: (error) => ending.abort(error) }).start();

  await once(stdout.end('{"jsonrpc":"2.0","method":"notifications/progress"}\n'.repeat(20_001)), 'end');

  expect(ending.signal.reason).toMatchObject({
    code: 'too-large',
    message: 'The server sent more than 20000 messages and was stopped.',
  });
});
