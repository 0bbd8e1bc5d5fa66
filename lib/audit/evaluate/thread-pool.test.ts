import { expect, it } from 'vitest';
import { ThreadPool } from './thread-pool';

const moduleOf = (source: string) => new URL(`data:text/javascript,${encodeURIComponent(source)}`);
const ENTRY = moduleOf(`
  import { parentPort, threadId } from 'node:worker_threads';
  parentPort.on('message', (order) => {
    while (order === 'spin');
    if (order === 'throw') throw new Error('broken');
    if (order === 'exit') process.exit(1);
    parentPort.postMessage(threadId);
  });
  parentPort.postMessage('ready');`);

it('serves many callers with no more threads than its size', async () => {
  const pool = new ThreadPool(ENTRY, 2);
  const threads = await Promise.all(Array.from({ length: 20 }, () => pool.ask('id', 20_000)));
  expect(new Set(threads).size).toBeLessThanOrEqual(2);
});

it.each([
  ['spin', 200, 'it did not finish within 0.2 s'],
  ['throw', 20_000, 'broken'],
  ['exit', 20_000, 'its thread exited'],
])('replaces a thread told to %s, and serves whoever waited', async (order, timeoutMs, message) => {
  const pool = new ThreadPool(ENTRY, 1);
  const first = await pool.ask('id', 20_000);
  const [failing, waiting] = [pool.ask(order, timeoutMs), pool.ask('id', 20_000)];
  await expect(failing).rejects.toThrow(message);
  expect(await waiting).not.toBe(first);
});

it('says why a thread could not load', async () => {
  const pool = new ThreadPool(moduleOf('throw new Error("no such module")'), 1);
  pool.warm();
  await expect(pool.ask('id', 20_000)).rejects.toThrow('no such module');
});
