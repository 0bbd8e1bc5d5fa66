import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { collect } from '@/lib/audit/collect/collect';
import { nameOf } from '@/lib/audit/snapshot/tools';
import { classifyTools } from '@/lib/audit/suites/exfiltration/classify/classify-tools';
import { writeFiling } from '@/lib/exfiltration/file-tools';
import { parseOneServer } from '@/lib/inventory/check-settings';
import { createServer } from '@/lib/inventory/create-server';
import { storeSnapshot } from '@/lib/inventory/snapshots';
import { MINUTE, now } from '@/lib/platform/clock';
import { db, transaction } from '@/lib/platform/db';
import { countUnfinishedRuns } from '@/lib/runs/sweeps';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import type { Fleet } from '@/test/portal/fleet';
import { productOf } from './generated-tools';
import type { RemoteFleet } from './remote-fleet';

const BATCH = 250;
const PUBLIC = { isPublic: true, optIns: [], testInstance: null };

function inBatches<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, at) => items.slice(at * BATCH, (at + 1) * BATCH));
}

export async function auditsEnded(): Promise<void> {
  while ((await countUnfinishedRuns(now())) > 0) await sleep(200);
}

/** Adds servers until there are this many, each with its first audit queued. */
export async function addServers({ owner }: Fleet, remote: RemoteFleet, upTo: number): Promise<void> {
  const first = await db().server.count();
  for (const numbers of inBatches(Array.from({ length: upTo - first }, (_, at) => first + at))) {
    await doWork(GATEHOUSE, async (work) => {
      const ids: string[] = [];
      for (const n of numbers)
        ids.push((await createServer(work, parseOneServer(remote.urlOf(n)), productOf(n), owner.id)).id);
      await work.tx.revision.updateMany({ where: { serverId: { in: ids } }, data: { accessPermits: PUBLIC } });
    });
  }
}

/** In production, an audit also compares a server with its approval and with its neighbours. */
export async function adoptAll({ reviewer }: Fleet): Promise<void> {
  const servers = await db().server.findMany({ where: { stage: 'intake' }, select: { id: true } });
  for (const serverIds of inBatches(servers.map(({ id }) => id))) {
    const { refused } = await reviewer.call('POST /adoptions', { serverIds, stage: 'production', reason: 'In use.' });
    if (refused.length > 0) throw new Error(`Not adopted: ${refused[0].message}`);
  }
}

/** A shortcut to a large fleet: lists each server in intake, and gives it a copy of an adopted server's approval. */
export async function approveByCopy(): Promise<void> {
  const { rows, approvers, ...model } = await db().approval.findFirstOrThrow({ omit: { id: true, admits: true } });
  const options = {
    allowedRanges: ['127.0.0.0/8'],
    allowedRoots: [],
    hiddenPaths: [],
    cacheDir: '',
    timeoutMs: MINUTE,
    surface: 'portal' as const,
  };
  const revisions = await db().revision.findMany({ where: { server: { stage: 'intake' } } });
  await pLimit(4).map(revisions, async (revision) => {
    const { id: revisionId, serverId, target } = revision;
    const { snapshot } = await collect(parseOneServer(target), options);
    if (!snapshot) throw new Error(`${target} was not listed.`);
    await transaction(async (tx) => {
      const snapshotId = (await storeSnapshot(tx, serverId, snapshot)) ?? '';
      const allowedTools = snapshot.catalogue.tools.map(nameOf);
      const copied = {
        ...model,
        rows: rows ?? [],
        approvers: approvers ?? [],
        serverId,
        revisionId,
        snapshotId,
        allowedTools,
      };
      const { id: approvalId } = await tx.approval.create({ data: copied, select: { id: true } });
      await tx.server.updateMany({ where: { id: serverId }, data: { stage: model.stage, approvalId } });
      await writeFiling(tx, serverId, model.stage, classifyTools(snapshot.catalogue));
    });
  });
}
