import type { ImportedServer } from '@/lib/audit/import/result';
import { now } from '@/lib/platform/clock';
import type { Tx } from '@/lib/platform/db';
import { storable, type Ref } from '@/lib/platform/fields';
import { queueRun } from '@/lib/runs/queue-run';
import type { Work } from '@/lib/trail/work';
import { settingsColumns } from './check-settings';
import { storeCredentials } from './credentials';
import { pack } from './snapshots';

export async function nameIsTaken(tx: Tx, name: string): Promise<boolean> {
  return (await tx.server.count({ where: { name } })) > 0;
}

/** The name, or "name (2)" and so on: two people's configs often call different servers the same. */
export async function freeName(tx: Tx, wanted: string): Promise<string> {
  const base = storable(wanted.trim().slice(0, 90)) || 'server';
  let name = base;
  for (let copy = 2; await nameIsTaken(tx, name); copy++) name = `${base} (${copy})`;
  return name;
}

/** The caller holds the turn on server names, and has checked the name, owner and settings. */
export async function createServer(
  work: Work,
  imported: ImportedServer,
  name: string,
  ownerId: string | null,
): Promise<Ref> {
  const { tx } = work;
  const { settings, savedCatalogue } = imported;
  const at = now();
  const server = await tx.server.create({
    data: {
      name,
      ownerId,
      ownerHistory: ownerId ? [ownerId] : [],
      description: storable(imported.description?.slice(0, 2000) ?? ''),
      publisher: storable(imported.publisher?.slice(0, 200) ?? ''),
      stageSince: at,
      createdAt: at,
    },
  });
  const revision = await tx.revision.create({
    data: {
      serverId: server.id,
      number: 1,
      ...settingsColumns(settings),
      savedCatalogue: savedCatalogue && pack(savedCatalogue.catalogue),
      savedCatalogueAt: savedCatalogue && at,
      createdAt: at,
    },
  });
  await tx.server.update({ where: { id: server.id }, data: { liveId: revision.id } });
  await storeCredentials(tx, revision, settings, imported.credentials, imported.exposedSecrets);
  await queueRun(work, revision, 'change');
  work.record('server.added', server.id, { name, target: revision.target });
  return { id: server.id, name };
}
