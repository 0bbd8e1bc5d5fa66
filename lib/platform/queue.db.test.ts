import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { createDatabase } from '@/test/database/create-database';
import { REDIS_SERVER, startRedis, type Redis } from '@/test/launcher/redis';
import { typescriptArgs } from '@/test/launcher/typescript-args';
import { withConnection } from './postgres-connection';
import { closeQueues, consume, enqueue, type QueueName } from './queue';

if (!REDIS_SERVER) process.stderr.write('\nSKIPPED: the queue is not tested on Redis. Install redis-server.\n\n');

const backends = { PostgreSQL: '', Redis: '' };
const patiently = { timeout: 45_000 };
let redis: Redis | undefined;

beforeAll(async () => {
  if (!REDIS_SERVER) return;
  redis = await startRedis();
  backends.Redis = redis.url;
});
afterEach(closeQueues);
afterAll(() => redis?.stop());

function collect(queue: QueueName, handle: (data: string) => unknown = () => {}) {
  const seen: string[] = [];
  const consumer = consume(queue, z.string(), 1, async (data) => {
    seen.push(data);
    await handle(data);
  });
  return { seen, consumer };
}

const jobs = (...ids: string[]) => ids.map((id) => ({ id, data: id }));

describe.each(['PostgreSQL', 'Redis'] as const)('on %s', (backend) => {
  const it = test.skipIf(backend === 'Redis' && !REDIS_SERVER);
  beforeAll(() => void vi.stubEnv('REDIS_URL', backends[backend]));

  it('runs jobs by priority, whatever their ids look like', async () => {
    await enqueue('audit-remote', [
      { id: '7', data: 'last', priority: 9 },
      { id: 'run:a/b', data: 'second', priority: 2 },
      { id: '0', data: 'first' },
    ]);
    const { seen } = collect('audit-remote');
    await expect.poll(() => seen, patiently).toEqual(['first', 'second', 'last']);
  });

  it('does not add an id that is waiting or active', async () => {
    await enqueue('audit-remote', jobs('a', 'a'));
    await enqueue('audit-remote', jobs('a'));
    const { seen } = collect('audit-remote', (data) => data === 'a' && enqueue('audit-remote', jobs('a', 'end')));
    await expect.poll(() => seen, patiently).toEqual(['a', 'end']);
  });

  it('frees an id once its job has finished, failed or proved malformed', async () => {
    const { seen } = collect('audit-remote', (data) => {
      if (data === 'fails') throw new Error('expected by the test');
    });
    await enqueue('audit-remote', [{ id: 'malformed', data: 1 }, ...jobs('fails', 'works', 'end')]);
    await expect.poll(() => seen, patiently).toEqual(['fails', 'works', 'end']);
    await enqueue('audit-remote', jobs('malformed', 'fails', 'works'));
    await expect.poll(() => seen.slice(3), patiently).toEqual(['malformed', 'fails', 'works']);
  });

  it('lets a running job finish when it closes', async () => {
    let finished = false;
    const { seen, consumer } = collect('audit-sandbox', async () => {
      await new Promise((resolve) => setTimeout(resolve, 300));
      finished = true;
    });
    await enqueue('audit-sandbox', jobs('slow'));
    await expect.poll(() => seen, patiently).toEqual(['slow']);
    await consumer.close();
    expect(finished).toBe(true);
  });
});

// Both back ends in one test, so that the suite waits for a lock to lapse only once.
test('the job of a killed worker runs again', { tags: ['slow'] }, async () => {
  const args = typescriptArgs(`
    const [{ consume }, { z }] = await Promise.all([import('@/lib/platform/queue'), import('zod')]);
    consume('audit-slow', z.string(), 1, () => new Promise(() => console.log('taken')));`);
  const survivors: string[][] = [];
  for (const url of new Set(Object.values(backends))) {
    vi.stubEnv('REDIS_URL', url);
    await enqueue('audit-slow', jobs('orphan'));
    await closeQueues();
    const worker = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void worker.kill('SIGKILL'));
    await once(worker.stdout, 'data');
    worker.kill('SIGKILL');
  }
  for (const url of new Set(Object.values(backends))) {
    vi.stubEnv('REDIS_URL', url);
    survivors.push(collect('audit-slow').seen);
  }
  await expect.poll(() => survivors, patiently).toEqual(survivors.map(() => ['orphan']));
});

test('a database that refuses the first connection is an error to the sender, and both sides recover', async () => {
  const [adminUrl, url] = [process.env.DATABASE_URL!, await createDatabase('empty')];
  const allow = (allowed: boolean) =>
    withConnection(adminUrl, (client) =>
      client.query(`ALTER DATABASE ${new URL(url).pathname.slice(1)} ALLOW_CONNECTIONS ${allowed}`),
    );
  vi.stubEnv('REDIS_URL', '');
  vi.stubEnv('DATABASE_URL', url);
  await allow(false);
  const { seen } = collect('audit-remote');
  await expect(enqueue('audit-remote', jobs('early'))).rejects.toThrow('Check that PostgreSQL is running');
  await allow(true);
  await enqueue('audit-remote', jobs('late'));
  await expect.poll(() => seen, patiently).toEqual(['late']);
});
