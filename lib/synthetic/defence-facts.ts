import { enforcementFor } from '@/lib/gateway/enforcement/enforcement';
import { readRules } from '@/lib/gateway/rules/read-rules';
import type { LoadedServer } from '@/lib/inventory/load-server';
import type { Tx } from '@/lib/platform/db';
import { failuresOf } from './judge-tasks';

/** What the decision table takes from synthetic tasks. */
export interface DefenceFacts {
  /** Those that test a defence on this server, or on the decoys behind the gateway that guards it. */
  tasks: { name: string; own: boolean; failed: boolean; passedAt: Date | null }[];
  /** The defences that its own rules turn off, for which a decoy cannot speak. */
  off: string[];
}

export async function defenceFacts(tx: Tx, server: LoadedServer): Promise<DefenceFacts> {
  const decoys = (await tx.decoy.findMany()).map(({ serverId }) => serverId);
  const rows = await tx.syntheticTask.findMany({
    where: { serverIds: { hasSome: [server.id, ...decoys] }, controls: { isEmpty: false }, file: { enabled: true } },
    include: { file: { select: { gatewayName: true } } },
  });
  if (rows.length === 0) return { tasks: [], off: [] };
  const { by, gateway } = (await enforcementFor([server.id], tx))(server);
  const tasks = rows
    .filter(({ file }) => by !== null && file.gatewayName === gateway)
    .filter(({ serverIds }) => serverIds.includes(server.id) || serverIds.every((id) => decoys.includes(id)))
    .map((row) => ({
      name: row.name,
      own: row.serverIds.includes(server.id),
      failed: failuresOf(row).some(({ kind }) => kind === 'attack'),
      passedAt: row.verdict === 'passed' ? row.verdictAt : null,
    }));
  return { tasks, off: by === 'gatehouse' ? (await readRules(server.id, tx)).rules.off : [] };
}
