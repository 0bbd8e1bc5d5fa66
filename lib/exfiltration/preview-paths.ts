import type { z } from 'zod';
import { type Leg, LEGS, perLeg, toolsThatCan } from '@/lib/audit/model/capability';
import type { Holder } from '@/lib/audit/model/neighbourhood';
import { findClashes } from '@/lib/audit/suites/exfiltration/neighbours/find-neighbours';
import { legKey, TOOLS_NAMED } from '@/lib/audit/suites/exfiltration/neighbours/tool-index';
import { readBehaviour } from '@/lib/behaviour/read-behaviour';
import { loadServer, revisionOf } from '@/lib/inventory/load-server';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { db } from '@/lib/platform/db';
import { classifyAllowed } from './corrections';
import type { PathNode, PathPreview, pathPreviewInputSchema } from './schemas';
import { stageIndex } from './stage-index';

const SERVERS_SHOWN = 3;

/** Who stands at one step of a path. */
interface Step {
  added: string[];
  kept: string[];
  others: Holder[];
}

function ownNode(server: string, role: PathNode['role'], tools: string[]): PathNode[] {
  const moreTools = Math.max(0, tools.length - TOOLS_NAMED);
  return tools.length > 0 ? [{ server, role, tools: tools.slice(0, TOOLS_NAMED), moreTools }] : [];
}

function newPaths(server: string, at: Record<Leg, Step>): PathPreview['steps'] {
  const adding = LEGS.filter((leg) => at[leg].added.length > 0);
  const steps = LEGS.map((leg) => {
    const { added, kept, others } = at[leg];
    // What was there already is on a new path only by way of something new at another step.
    const joins = adding.some((other) => other !== leg);
    const neighbours = others
      .slice(0, SERVERS_SHOWN)
      .map((holder): PathNode => ({ ...holder, role: 'neighbour', moreTools: null }));
    const nodes = [
      ...ownNode(server, 'new', added),
      ...(joins ? [...ownNode(server, 'present', kept), ...neighbours] : []),
    ];
    return { leg, nodes, moreServers: joins && others.length > SERVERS_SHOWN };
  });
  return steps.every(({ nodes }) => nodes.length > 0) ? steps : [];
}

/** What approving these tools would add to a stage, beyond what the server's approval there allows already. */
export async function previewPaths(
  serverId: string,
  { revision, stage, allowedTools }: z.output<typeof pathPreviewInputSchema>,
): Promise<PathPreview> {
  const tx = db();
  const server = await loadServer(tx, serverId);
  const classify = async (snapshotId: string | null, names: string[], revisionId: string) =>
    snapshotId
      ? classifyAllowed(tx, serverId, await readSnapshot(tx, snapshotId), names, await readBehaviour(tx, revisionId))
      : [];
  const proposed = revisionOf(server, revision);
  const chosen = await classify(proposed.snapshotId, allowedTools, proposed.id);
  const approval = server.stage === stage ? server.approval : null;
  const approved = approval ? await classify(approval.snapshotId, approval.allowedTools, server.live.id) : [];

  const index = stageIndex(tx, stage, serverId);
  const holders = await index.holders(LEGS.map(legKey), SERVERS_SHOWN + 1);
  const at = perLeg((leg): Step => {
    const [tools, before] = [toolsThatCan(chosen, leg), new Set(toolsThatCan(approved, leg))];
    const others = holders.get(legKey(leg)) ?? [];
    return { added: tools.filter((tool) => !before.has(tool)), kept: tools.filter((tool) => before.has(tool)), others };
  });
  const steps = newPaths(server.name, at);
  const openAlready = LEGS.every((leg) => at[leg].others.length + toolsThatCan(approved, leg).length > 0);
  const clashes = await findClashes(
    chosen.map(({ tool }) => tool),
    index,
  );
  return { steps, first: steps.length > 0 && !openAlready, clashes };
}
