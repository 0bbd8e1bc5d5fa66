import type { z } from 'zod';
import { authorizeJudge } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { CAPABILITIES } from '@/lib/audit/model/capability';
import { classifyTools } from '@/lib/audit/suites/exfiltration/classify/classify-tools';
import { type LoadedServer, lockServer, requireActive, revisionsOf } from '@/lib/inventory/load-server';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { now } from '@/lib/platform/clock';
import type { Tx } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { auditAfresh } from '@/lib/runs/queue-run';
import { doWork } from '@/lib/trail/work';
import { correctionsOn, definitionDigests } from './corrections';
import { fileTools } from './file-tools';
import type { correctionInputSchema } from './schemas';

async function revisionsWith(tx: Tx, server: LoadedServer, tool: string, digest: string): Promise<string[]> {
  const ids: string[] = [];
  for (const { id, snapshotId } of revisionsOf(server)) {
    if (snapshotId && definitionDigests(await readSnapshot(tx, snapshotId)).get(tool) === digest) ids.push(id);
  }
  return ids;
}

/** Replaces a tool's capabilities, for as long as it keeps the definition that it has in this snapshot. */
export async function correctTool(
  actor: Actor,
  snapshotId: string,
  { tool, reason, ...input }: z.output<typeof correctionInputSchema>,
): Promise<void> {
  await doWork(actor, async (work) => {
    const { tx } = work;
    const head = await tx.snapshot.findUnique({ where: { id: snapshotId }, select: { serverId: true } });
    const { serverId } = found(head, 'snapshot');
    const server = await lockServer(tx, serverId);
    await authorizeJudge(tx, actor, 'stages:decide', server);
    requireActive(server);

    const snapshot = await readSnapshot(tx, snapshotId);
    const definitionDigest = definitionDigests(snapshot).get(tool);
    if (!definitionDigest) throw new AppError('invalid', 'This snapshot has no tool of that name. Check its spelling.');
    const affected = await revisionsWith(tx, server, tool, definitionDigest);
    if (affected.length === 0) {
      throw new AppError(
        'conflict',
        'The tool has changed since this snapshot. Read it as it is now, then correct it.',
      );
    }

    const classified = classifyTools(snapshot.catalogue, await correctionsOn(tx, serverId, snapshot));
    const before = classified.find((one) => one.tool === tool)?.capabilities.map(({ capability }) => capability) ?? [];
    const capabilities = CAPABILITIES.filter((one) => input.capabilities.includes(one));
    const data = { capabilities, reason, reviewerName: actor.name, createdAt: now() };
    await tx.capabilityCorrection.upsert({
      where: { serverId_definitionDigest: { serverId, definitionDigest } },
      create: { serverId, definitionDigest, ...data },
      update: data,
    });
    await fileTools(tx, serverId);
    for (const id of affected) await auditAfresh(work, id);
    work.record('tool.corrected', serverId, { tool: storable(tool), before, after: capabilities, reason });
  });
}
