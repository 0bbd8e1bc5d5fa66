import type { Tx } from './db';

/** Makes transactions that name the same thing take turns, where there is no single row to lock. */
export async function takeTurn(
  tx: Tx,
  name:
    | 'demo'
    | 'people'
    | 'policy'
    | 'settings'
    | 'checkpoints'
    | 'retention'
    | 'server-names'
    | 'workloads'
    | 'call-sources'
    | 'auto-suspend'
    | 'tallies'
    | 'posture'
    | 'task-files',
): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`gatehouse:${name}`}))`;
}
