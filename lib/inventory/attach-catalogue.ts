import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { parseFile } from '@/lib/audit/import/parse-file';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { now } from '@/lib/platform/clock';
import { AppError } from '@/lib/platform/errors';
import { pack } from '@/lib/platform/packed';
import { auditAfresh } from '@/lib/runs/queue-run';
import { doWork } from '@/lib/trail/work';
import { isEditable, lockServer, requireActive, revisionOf } from './load-server';
import type { RevisionChoice } from './revision-choice';
import type { UploadedFile } from './schemas';

function readCatalogue(file: UploadedFile, kind: string): Catalogue {
  const saved = parseFile(Buffer.from(file.base64, 'base64'), file.name).servers[0]?.savedCatalogue;
  if (kind === 'agent' && !saved?.catalogue.card) {
    throw new AppError('invalid', `${file.name} is not an agent card. Give the agent’s saved agent-card.json.`);
  }
  if (saved?.catalogue.card && kind !== 'agent' && kind !== 'catalogue') {
    throw new AppError('invalid', `${file.name} is an agent card. Add the agent as a server of its own.`);
  }
  if (saved) return saved.catalogue;
  throw new AppError('invalid', `${file.name} is not a saved catalogue. Give a tools/list reply, or {"tools": […]}.`);
}

export async function attachCatalogue(
  actor: Actor,
  id: string,
  choice: RevisionChoice,
  file: UploadedFile | null,
): Promise<void> {
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, id);
    authorize(actor, 'servers:edit', server);
    requireActive(server);
    const revision = revisionOf(server, choice);
    // Otherwise an owner could replace the hourly look at an approved server with a file that never changes.
    if (!(await isEditable(work.tx, server, revision.id))) {
      throw new AppError('conflict', 'This revision is approved, so it stays as it is. Attach it to a candidate.');
    }
    if (!file && revision.kind === 'catalogue') {
      throw new AppError('conflict', 'This server is known only by its catalogue. Attach a newer one instead.');
    }

    await work.tx.revision.update({
      where: { id: revision.id },
      data: {
        savedCatalogue: file && pack(readCatalogue(file, revision.kind)),
        savedCatalogueAt: file && now(),
        savedCatalogueBinding: null,
        snapshotId: null,
        lastCompleteAt: null,
      },
    });
    await auditAfresh(work, revision.id);
    const before = revision.savedCatalogueAt && 'an earlier file';
    const changes = [{ field: 'savedCatalogue', before, after: file?.name ?? null }];
    work.record('revision.changed', id, { revision: revision.number, changes });
  });
}
