import {
  createPostgresBackend,
  createRedisBackend,
  Queue,
  setDefaultBackendFactory,
  Worker,
  type QueueOptions,
} from 'bullmq';
import type { ZodType } from 'zod';
import { config } from './config';
import { AppError, messageOf } from './errors';
import { log } from './log';
import { connectionSettings } from './postgres-connection';
import { withDeadline } from './wait';

export const QUEUES = ['audit-remote', 'audit-remote-slow', 'audit-sandbox', 'audit-slow'] as const;
export type QueueName = (typeof QUEUES)[number];

export interface QueuedJob {
  id: string;
  data: unknown;
  /** Lower goes first, and jobs without one go before all others. */
  priority?: number;
}

export interface Consumer {
  /** Takes no more jobs and waits for the running ones. */
  close(): Promise<void>;
}

// A dead worker's job returns once its lock has lapsed and at most two checks have passed.
const LOCK_MS = 15_000;
const STALLED_CHECK_MS = 5_000;
const REPLY_TIMEOUT_MS = 10_000;
const RECONNECT_MS = 2_000;
const WARNING_INTERVAL_MS = 15_000;

// Next bundles this module more than once, and the copies must share their connections.
const shared = globalThis as { gatehouseQueues?: { producers: Map<QueueName, Queue>; consumers: Set<Consumer> } };
const { producers, consumers } = (shared.gatehouseQueues ??= { producers: new Map(), consumers: new Set() });

let quietUntil = 0;

/** During an outage every connection of every queue reports every retry. */
function warnOfConnection(error: Error): void {
  if (performance.now() < quietUntil) return;
  quietUntil = performance.now() + WARNING_INTERVAL_MS;
  log.warn(`The job queue has a problem and will keep trying: ${error.message}`);
}

function selectBackend(): Pick<QueueOptions, 'connection'> {
  const { redisUrl, databaseUrl } = config();
  if (redisUrl) {
    setDefaultBackendFactory(createRedisBackend);
    return { connection: { url: redisUrl } };
  }
  setDefaultBackendFactory(createPostgresBackend);
  // BullMQ types the option for Redis whichever back end is the default.
  return { connection: { ...connectionSettings(databaseUrl), max: 3, migrate: true } as QueueOptions['connection'] };
}

function producerFor(name: QueueName): Queue {
  const existing = producers.get(name);
  if (existing) return existing;
  const producer = new Queue(name, selectBackend());
  // A closed one's sockets linger, and may still hear the database stop.
  producer.on('error', (error) => {
    if (producers.get(name) === producer) warnOfConnection(error);
  });
  producers.set(name, producer);
  return producer;
}

/** The Redis client waits for ever for a server that is down. */
async function orUnavailable<T>(name: QueueName, use: (producer: Queue) => Promise<T>): Promise<T> {
  const producer = producerFor(name);
  try {
    return await withDeadline(use(producer), REPLY_TIMEOUT_MS, () => new Error('no answer'));
  } catch (error) {
    // BullMQ remembers a failed first connection, so the next call needs a new producer.
    if (producers.get(name) === producer) producers.delete(name);
    producer.close().catch(() => {});
    const service = config().redisUrl ? 'Redis at REDIS_URL' : 'PostgreSQL';
    throw new AppError('unavailable', `The job queue failed (${messageOf(error)}). Check that ${service} is running.`);
  }
}

/** Rejects unless the queue answers. */
export async function checkQueues(): Promise<void> {
  await orUnavailable(QUEUES[0], (producer) => producer.getWaitingCount());
}

/** Waiting and active ones. */
export function countJobs(queue: QueueName): Promise<number> {
  return orUnavailable(queue, (producer) => producer.getJobCountByTypes('waiting', 'prioritized', 'active'));
}

/** An id that is still waiting or active is not added again; once its job has ended, the id is free. */
export async function enqueue(queue: QueueName, jobs: QueuedJob[]): Promise<void> {
  if (jobs.length === 0) return;
  const entries = jobs.map(({ id, data, priority }) => ({
    name: queue,
    data,
    // BullMQ refuses ids that are integers or hold a colon.
    opts: { jobId: `job-${encodeURIComponent(id)}`, priority, removeOnComplete: true, removeOnFail: true },
  }));
  await orUnavailable(queue, (producer) => producer.addBulk(entries));
}

/** A job whose handler throws is logged and dropped. A job whose worker dies runs again. */
export function consume<T>(
  queue: QueueName,
  schema: ZodType<T>,
  concurrency: number,
  handler: (data: T) => Promise<void>,
): Consumer {
  let reconnect: NodeJS.Timeout | undefined;

  function startWorker(): Worker {
    const started = new Worker(queue, async (job) => handler(schema.parse(job.data)), {
      ...selectBackend(),
      concurrency,
      lockDuration: LOCK_MS,
      stalledInterval: STALLED_CHECK_MS,
      maxStalledCount: 2,
    });
    started.on('failed', (job, err) => log.error({ queue, job: job?.id, err }, 'A job failed'));
    started.on('error', warnOfConnection);
    started.waitUntilReady().catch(() => {
      if (!consumers.has(consumer)) return;
      started.close(true).catch(() => {});
      reconnect = setTimeout(() => (worker = startWorker()), RECONNECT_MS);
    });
    return started;
  }

  let worker = startWorker();
  const consumer: Consumer = {
    async close() {
      consumers.delete(consumer);
      clearTimeout(reconnect);
      await worker.close();
    },
  };
  consumers.add(consumer);
  return consumer;
}

export async function closeQueues(): Promise<void> {
  // Consumers first: a running job may still enqueue.
  await Promise.all([...consumers].map((consumer) => consumer.close()));
  const open = [...producers.values()];
  producers.clear();
  await Promise.all(open.map((producer) => producer.close()));
}
