import { lockServer, type LoadedServer } from '@/lib/inventory/load-server';
import type { Finding, Tx } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';

/** The finding as it is once its server is locked. */
export async function lockFinding(tx: Tx, id: string): Promise<{ server: LoadedServer; finding: Finding }> {
  const { serverId } = found(await tx.finding.findUnique({ where: { id }, select: { serverId: true } }), 'finding');
  const server = await lockServer(tx, serverId);
  return { server, finding: await tx.finding.findUniqueOrThrow({ where: { id } }) };
}
