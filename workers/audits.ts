import { availableParallelism } from 'node:os';
import { log } from '@/lib/platform/log';
import { consume, QUEUES, type QueueName } from '@/lib/platform/queue';
import { executeRun } from '@/lib/runs/execute-run';
import { auditJobSchema } from '@/lib/runs/schemas';

// Remote audits mostly wait, and sandboxed ones mostly compute.
export const CONCURRENCY: Record<QueueName, number> = {
  'audit-remote': 24,
  'audit-remote-slow': 64,
  'audit-sandbox': Math.min(availableParallelism(), 8),
  'audit-slow': 4,
};

export function consumeAudits(signal: AbortSignal): void {
  for (const queue of QUEUES) {
    consume(queue, auditJobSchema, CONCURRENCY[queue], async ({ runId }) => {
      await executeRun(runId, signal, { givesWay: queue === 'audit-remote' });
      log.debug({ runId, queue }, 'An audit ended');
    });
  }
}
