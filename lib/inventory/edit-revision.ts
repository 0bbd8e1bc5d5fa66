import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { dropCandidate } from '@/lib/approvals/drop-candidate';
import { followLiveChange } from '@/lib/approvals/follow-live-change';
import { sourceWithoutSecrets } from '@/lib/audit/import/secrets/source';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import type { Settings } from '@/lib/audit/model/launch';
import { lapseListingNetwork } from '@/lib/behaviour/listing-network';
import { dropStrayConnections, lapsePermits } from '@/lib/connections/follow-address';
import { now } from '@/lib/platform/clock';
import { Prisma, type Revision, type Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { pack } from '@/lib/platform/packed';
import { auditAfresh } from '@/lib/runs/queue-run';
import { readSettings } from '@/lib/settings/read-settings';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork } from '@/lib/trail/work';
import { parseOneServer, settingsColumns, settingsRefusal } from './check-settings';
import { dropStrayCredentials, storeCredentials } from './credentials';
import { isEditable, lockServer, requireActive, revisionOf, settingsOf, type LoadedServer } from './load-server';
import type { RevisionChoice } from './revision-choice';
import type { revisionInputSchema } from './schemas';

type Edit = z.output<typeof revisionInputSchema>;

function applyEdit(
  current: Settings,
  { input, source, ...fields }: Omit<Edit, 'programs'>,
): Omit<AuditSubject, 'name'> {
  if (input !== undefined) {
    const typed = parseOneServer(input);
    const merged = { ...current, ...fields };
    const settings = {
      ...merged,
      source: typed.settings.source,
      envNames: [...new Set([...merged.envNames, ...typed.settings.envNames])],
      headerNames: [...new Set([...merged.headerNames, ...typed.settings.headerNames])],
    };
    return { ...typed, settings };
  }
  const stripped = sourceWithoutSecrets(source ?? current.source);
  return {
    settings: { ...current, ...fields, source: stripped.source },
    credentials: { env: {}, headers: {}, inline: stripped.inline },
    exposedSecrets: stripped.exposed,
    savedCatalogue: null,
  };
}

/** A copy of the live revision, with its pin, catalogue, credentials and test set-up, but nothing that was observed. */
async function forkLive(tx: Tx, server: LoadedServer): Promise<Revision> {
  if (!server.approval) throw new AppError('conflict', 'Nothing is approved yet, so edit the live revision instead.');
  const live = await tx.revision.findUniqueOrThrow({
    where: { id: server.live.id },
    include: { credentials: true, testSetup: true },
  });
  const { kind, target, settings, pinnedSnapshotId, savedCatalogue, savedCatalogueAt, savedCatalogueBinding } = live;
  const candidate = await tx.revision.create({
    data: {
      serverId: server.id,
      number: (await tx.revision.count({ where: { serverId: server.id } })) + 1,
      ...{ kind, target, settings, pinnedSnapshotId, savedCatalogue, savedCatalogueAt, savedCatalogueBinding },
      programs: live.programs,
      listingNetwork: live.listingNetwork ?? Prisma.DbNull,
      accessPermits: live.accessPermits ?? Prisma.DbNull,
      testSetup: live.testSetup ? { create: { body: live.testSetup.body } } : undefined,
      createdAt: now(),
    },
  });
  await tx.credential.createMany({
    data: live.credentials.map((row) => ({
      ...row,
      revisionId: candidate.id,
      exposure: row.exposure ?? Prisma.DbNull,
    })),
  });
  await tx.server.update({ where: { id: server.id }, data: { candidateId: candidate.id } });
  return candidate;
}

export async function editRevision(actor: Actor, id: string, choice: RevisionChoice, edit: Edit): Promise<void> {
  await doWork(actor, async (work) => {
    const { tx } = work;
    const server = await lockServer(tx, id);
    authorize(actor, 'servers:edit', server);
    requireActive(server);
    const existing = server[choice];
    if (existing && !(await isEditable(tx, server, existing.id))) {
      throw new AppError(
        'conflict',
        'This revision is approved, so it stays as it is. Make the change in a candidate.',
      );
    }

    const revision = existing ?? (await forkLive(tx, server));
    const before = settingsOf(revision);
    const { programs = revision.programs, ...launch } = edit;
    const { settings, credentials, exposedSecrets, savedCatalogue } = applyEdit(before, launch);
    const refusal = settingsRefusal(settings, (await readSettings(tx)).allowedRanges);
    if (refusal) throw new AppError('invalid', refusal);

    const changes = fieldChanges({ ...before, programs: revision.programs }, { ...settings, programs });
    // Typing the source again is how a floating version is resolved afresh.
    const resourced = edit.input !== undefined || changes.some(({ field }) => field.startsWith('source.'));
    if (existing && changes.length === 0 && !resourced) return;

    const catalogue = {
      savedCatalogue: savedCatalogue && pack(savedCatalogue.catalogue),
      savedCatalogueAt: savedCatalogue && now(),
      savedCatalogueBinding: null,
    };
    const columns = settingsColumns(settings);
    await tx.revision.update({
      where: { id: revision.id },
      data: {
        ...columns,
        programs,
        ...(resourced && { ...catalogue, pinnedSnapshotId: null, vendorSbomId: null }),
        snapshotId: null,
        lastCompleteAt: null,
      },
    });
    if (resourced) await lapseListingNetwork(work, revision, 'source-changed');
    // A secret in the address may be what names the tenant or instance.
    const moved = columns.target !== revision.target || Object.keys(credentials.inline).length > 0;
    if (moved) await lapsePermits(work, revision);
    await dropStrayConnections(work, id);
    await dropStrayCredentials(tx, revision.id, settings);
    await storeCredentials(tx, revision, settings, credentials, exposedSecrets);
    await auditAfresh(work, revision.id);
    if (!existing) work.record('revision.proposed', id, { revision: revision.number, target: columns.target });
    if (existing || changes.length > 0) work.record('revision.changed', id, { revision: revision.number, changes });
  });
}

export async function discardCandidate(actor: Actor, id: string, choice: RevisionChoice): Promise<void> {
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, id);
    authorize(actor, 'servers:edit', server);
    if (choice === 'live')
      throw new AppError('conflict', 'The live revision cannot be discarded. Retire the server instead.');
    revisionOf(server, choice);
    await dropCandidate(work, server);
    await followLiveChange(work, id);
  });
}
