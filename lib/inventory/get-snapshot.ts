import type { Snapshot } from '@/lib/audit/model/snapshot';
import { toolsOf, type ToolView } from '@/lib/audit/snapshot/tools';
import { db } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import type { SnapshotView } from './schemas';
import { unpack } from './snapshots';

/** Annotations are the server's own word, so they can suggest a yes but never a no. */
function suggestOutcomes(tools: ToolView[]): SnapshotView['suggestedOutcomes'] {
  const openWorld = tools.some(
    ({ definition }) =>
      (definition as { annotations?: { openWorldHint?: unknown } } | null)?.annotations?.openWorldHint === true,
  );
  return {
    ...(tools.some((tool) => tool.destructive) && { actsIrreversibly: true }),
    ...(openWorld && { reachesAddresses: true, steerable: true }),
  };
}

export async function getSnapshot(id: string): Promise<SnapshotView> {
  const stored = found(await db().snapshot.findUnique({ where: { id } }), 'snapshot');
  const { digest, settings, artifact, listing, catalogue } = unpack<Snapshot>(stored.body);
  const tools = toolsOf(catalogue);
  return {
    id,
    digest,
    settings,
    artifact: artifact && { name: artifact.name, version: artifact.version, hash: artifact.hash },
    ...listing,
    instructions: catalogue.instructions,
    tools,
    prompts: catalogue.prompts,
    resources: [...catalogue.resources, ...catalogue.resourceTemplates],
    suggestedOutcomes: suggestOutcomes(tools),
    createdAt: stored.createdAt.toISOString(),
  };
}
