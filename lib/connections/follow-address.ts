import { originOf } from '@/lib/inventory/credentials';
import { settingsOf } from '@/lib/inventory/load-server';
import { Prisma } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { GATEHOUSE, type Work } from '@/lib/trail/work';
import { aboutOf } from './sealed';
import { permitsOf } from './stored-setup';

/** Call it whenever a server's revisions or their addresses change. Forgets what none of them could use. */
export async function dropStrayConnections(work: Work, serverId: string): Promise<void> {
  const connections = await work.tx.connection.findMany({ where: { serverId }, omit: { ciphertext: true } });
  if (connections.length === 0) return;
  const settings = { select: { settings: true } };
  const select = { stage: true, live: settings, candidate: settings };
  const { stage, live, candidate } = await work.tx.server.findUniqueOrThrow({ where: { id: serverId }, select });
  const retired = stage === 'retired';
  const origins = retired
    ? []
    : [live, candidate].map((revision) => revision && storable(originOf(settingsOf(revision).source)));
  for (const stray of connections.filter(({ origin }) => !origins.includes(origin))) {
    await work.tx.connection.delete({ where: { id: stray.id }, select: { id: true } });
    const cause = retired ? 'server-retired' : 'origin-changed';
    work.by(GATEHOUSE).record('connection.removed', serverId, { ...aboutOf(stray), cause });
  }
}

/** The reviewer vouched for one address, and for no other. */
export async function lapsePermits(
  work: Work,
  revision: { id: string; serverId: string; target: string; accessPermits: unknown },
): Promise<void> {
  if (!permitsOf(revision)) return;
  await work.tx.revision.update({ where: { id: revision.id }, data: { accessPermits: Prisma.DbNull } });
  work.by(GATEHOUSE).record('access-permits.lapsed', revision.serverId, { target: revision.target });
}
