import { lockServer } from '@/lib/inventory/load-server';
import { MINUTE, now } from '@/lib/platform/clock';
import { digestOf } from '@/lib/platform/hash';
import { log } from '@/lib/platform/log';
import { queueRun } from '@/lib/runs/queue-run';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import type { Route } from '../route';
import type { Definitions } from './definitions';

/** A server that changes on every listing must not fill the queue. */
const PAUSE_MS = 5 * MINUTE;
const REMEMBERED = 20;

const reported = new Map<string, { at: number; digests: string[] }>();

/** Queues an audit, once for each listing that differs. The audit records the change and asks for re-approval. */
export function reportDifference({ server, approval }: Route, seen: Definitions): void {
  const digest = digestOf([approval.snapshotId, [...seen]]);
  const { at = 0, digests = [] } = reported.get(server.id) ?? {};
  if (digests.includes(digest) || now().getTime() - at < PAUSE_MS) return;
  reported.set(server.id, { at: now().getTime(), digests: [digest, ...digests].slice(0, REMEMBERED) });
  doWork(GATEHOUSE, async (work) => queueRun(work, (await lockServer(work.tx, server.id)).live, 'change')).catch(
    (error: unknown) => {
      reported.delete(server.id);
      log.warn({ err: error }, 'The audit of a changed server was not queued');
    },
  );
}
