import { filingOf } from '@/lib/audit/suites/exfiltration/neighbours/tool-index';
import type { ObservedTool } from '@/lib/audit/suites/exfiltration/proven-legs';
import { readBehaviour } from '@/lib/behaviour/read-behaviour';
import { loadServer, type LoadedServer } from '@/lib/inventory/load-server';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { isDeployed } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import type { Tx } from '@/lib/platform/db';
import { classifyAllowed } from './corrections';
import { asJson } from './stage-index';

/** What a server brings to its stage: the allowed tools of its live revision, as last seen. */
async function toolsInStage(tx: Tx, { id, stage, approval, live, decoy }: LoadedServer): Promise<ObservedTool[]> {
  // A decoy holds no data and sends nothing, so it is nobody's neighbour.
  if (!approval || !isDeployed(stage) || decoy) return [];
  const snapshot = await readSnapshot(tx, live.snapshotId ?? approval.snapshotId);
  return classifyAllowed(tx, id, snapshot, approval.allowedTools, await readBehaviour(tx, live.id));
}

export async function writeFiling(tx: Tx, serverId: string, stage: string, classified: ObservedTool[]): Promise<void> {
  const earlier = await tx.filedTools.findFirst({ where: { serverId }, select: { stage: true, since: true } });
  const since = earlier?.stage === stage ? earlier.since : now();
  const { tools, spellings } = filingOf(classified);
  await tx.filedTools.deleteMany({ where: { serverId } });
  if (tools.size === 0) return;
  await tx.$executeRaw`
    INSERT INTO "FiledTools" ("serverId", stage, since, key, tools)
    SELECT ${serverId}, ${stage}, ${since}, *
    FROM unnest(${asJson([...tools.keys()])}::text[], ${asJson([...tools.values()])}::text[])`;
  // In one order, so that two servers which bring the same new names cannot deadlock.
  await tx.$executeRaw`
    INSERT INTO "NameSpelling" (spelling, key)
    SELECT * FROM unnest(
      ${asJson(spellings.map(({ spelling }) => spelling))}::text[], ${asJson(spellings.map(({ key }) => key))}::text[])
    ORDER BY 1, 2 ON CONFLICT DO NOTHING`;
}

/** Brings the index up to date after a server's stage, approval, snapshot, behaviour or corrections change. Needs its lock. */
export async function fileTools(tx: Tx, serverId: string): Promise<void> {
  const server = await loadServer(tx, serverId);
  await writeFiling(tx, serverId, server.stage, await toolsInStage(tx, server));
}
