import type { ImportedServer } from '@/lib/audit/import/result';
import { now } from '@/lib/platform/clock';
import type { Revision, Tx } from '@/lib/platform/db';
import { fieldError } from '@/lib/platform/errors';
import { storable, type Ref } from '@/lib/platform/fields';
import { pack } from '@/lib/platform/packed';
import { queueRun } from '@/lib/runs/queue-run';
import type { Work } from '@/lib/trail/work';
import { settingsColumns } from './check-settings';
import { storeCredentials } from './credentials';

export async function nameIsTaken(tx: Tx, name: string): Promise<boolean> {
  return (await tx.server.count({ where: { name } })) > 0;
}

export async function requireFreeName(tx: Tx, name: string): Promise<void> {
  if (!(await nameIsTaken(tx, name))) return;
  throw fieldError('name', `There is a server named "${name}" already. Choose another name.`, 'conflict');
}

/** The name, or "name (2)" and so on: two people's configs often call different servers the same. */
export async function freeName(tx: Tx, wanted: string): Promise<string> {
  const base = storable(wanted.trim().slice(0, 90)) || 'server';
  let name = storable(wanted.trim().slice(0, 100)) || base;
  for (let copy = 2; await nameIsTaken(tx, name); copy++) name = `${base} (${copy})`;
  return name;
}

export interface NewServer {
  imported: ImportedServer;
  name: string;
}

type FirstRevision = Pick<Revision, 'id' | 'serverId' | 'kind' | 'slow'>;

/**
 * In a few statements, however many there are. The caller holds the turn on server names, has checked the names,
 * owner and settings, and queues the audits. Returns the revisions in the order given.
 */
export async function createServers(work: Work, wanted: NewServer[], ownerId: string | null): Promise<FirstRevision[]> {
  const { tx } = work;
  const at = now();
  const servers = await tx.server.createManyAndReturn({
    data: wanted.map(({ imported, name }) => ({
      name,
      ownerId,
      ownerHistory: ownerId ? [ownerId] : [],
      description: storable(imported.description?.slice(0, 2000) ?? ''),
      publisher: storable(imported.publisher?.slice(0, 200) ?? ''),
      incidentContact: storable(imported.row?.incidentContact ?? ''),
      stageSince: at,
      createdAt: at,
    })),
    select: { id: true, name: true },
  });
  const idOf = new Map(servers.map(({ id, name }) => [name, id]));
  const revisions = await tx.revision.createManyAndReturn({
    data: wanted.map(({ imported: { settings, savedCatalogue }, name }) => ({
      serverId: idOf.get(name) as string,
      number: 1,
      ...settingsColumns(settings),
      savedCatalogue: savedCatalogue && pack(savedCatalogue.catalogue),
      savedCatalogueAt: savedCatalogue && at,
      createdAt: at,
    })),
    select: { id: true, serverId: true, kind: true, slow: true, target: true },
  });
  await tx.$executeRaw`
    UPDATE "Server" s SET "liveId" = r.id FROM "Revision" r
    WHERE r."serverId" = s.id AND s.id = ANY(${[...idOf.values()]}::text[])`;

  const revisionOf = new Map(revisions.map((revision) => [revision.serverId, revision]));
  const created: FirstRevision[] = [];
  for (const { imported, name } of wanted) {
    const revision = revisionOf.get(idOf.get(name) as string) as (typeof revisions)[number];
    await storeCredentials(tx, revision, imported.settings, imported.credentials, imported.exposedSecrets);
    work.record('server.added', revision.serverId, { name, target: revision.target });
    created.push(revision);
  }
  return created;
}

/** The caller holds the turn on server names, and has checked the name, owner and settings. */
export async function createServer(
  work: Work,
  imported: ImportedServer,
  name: string,
  ownerId: string | null,
): Promise<Ref> {
  const [revision] = (await createServers(work, [{ imported, name }], ownerId)) as [FirstRevision];
  await queueRun(work, revision, 'change');
  return { id: revision.serverId, name };
}
