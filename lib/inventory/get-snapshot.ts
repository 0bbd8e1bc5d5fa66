import type { Snapshot } from '@/lib/audit/model/snapshot';
import { toolsOf } from '@/lib/audit/snapshot/tools';
import { db } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { unpack } from '@/lib/platform/packed';
import type { SnapshotView } from './schemas';

export async function getSnapshot(id: string): Promise<SnapshotView> {
  const stored = found(await db().snapshot.findUnique({ where: { id } }), 'snapshot');
  const { digest, settings, artifact, listing, catalogue } = unpack<Snapshot>(stored.body);
  return {
    id,
    digest,
    settings,
    artifact: artifact && { name: artifact.name, version: artifact.version, hash: artifact.hash },
    ...listing,
    instructions: catalogue.instructions,
    tools: toolsOf(catalogue),
    card: catalogue.card,
    prompts: catalogue.prompts,
    resources: [...catalogue.resources, ...catalogue.resourceTemplates],
    createdAt: stored.createdAt.toISOString(),
  };
}
