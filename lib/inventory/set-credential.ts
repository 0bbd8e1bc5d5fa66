import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { lapseListingNetwork } from '@/lib/behaviour/listing-network';
import { lapsePermits } from '@/lib/connections/follow-address';
import { AppError, fieldError } from '@/lib/platform/errors';
import { auditAfresh } from '@/lib/runs/queue-run';
import { readSettings } from '@/lib/settings/read-settings';
import { doWork } from '@/lib/trail/work';
import { requireHeaderValue, settingsColumns, settingsRefusal } from './check-settings';
import { slotsOf, storeCredential } from './credentials';
import { isEditable, lockServer, requireActive, revisionOf, settingsOf } from './load-server';
import type { RevisionChoice } from './revision-choice';
import type { credentialInputSchema } from './schemas';

/** A value can be rotated on any revision. A new name changes the settings, so only on one that is not approved. */
export async function setCredential(
  actor: Actor,
  id: string,
  choice: RevisionChoice,
  { value, ...slot }: z.output<typeof credentialInputSchema>,
): Promise<void> {
  if (slot.location === 'headers' && value) requireHeaderValue(value, 'value');
  await doWork(actor, async (work) => {
    const { tx } = work;
    const server = await lockServer(tx, id);
    authorize(actor, 'servers:edit', server);
    const revision = revisionOf(server, choice);
    const settings = settingsOf(revision);

    if (value === null) {
      await tx.credential.deleteMany({ where: { revisionId: revision.id, ...slot } });
    } else {
      requireActive(server);
      if (!slotsOf(settings).some(({ location, name }) => location === slot.location && name === slot.name)) {
        if (slot.location === 'inline') throw new AppError('invalid', `The settings have no {secret:${slot.name}}.`);
        if (!(await isEditable(tx, server, revision.id))) {
          throw new AppError('conflict', `The approved revision does not use ${slot.name}. Add it in a candidate.`);
        }
        settings[slot.location === 'env' ? 'envNames' : 'headerNames'].push(slot.name);
        const refusal = settingsRefusal(settings, (await readSettings(tx)).allowedRanges);
        if (refusal) throw fieldError('name', refusal);
        const data = { ...settingsColumns(settings), snapshotId: null, lastCompleteAt: null };
        await tx.revision.update({ where: { id: revision.id }, data });
      }
      await storeCredential(tx, revision, settings.source, slot, slot.location === 'headers' ? value.trim() : value);
      await lapseListingNetwork(work, revision, 'credential-changed');
      if (slot.location === 'inline') await lapsePermits(work, revision);
    }
    await auditAfresh(work, revision.id);
    work.record('credential.changed', id, { revision: revision.number, name: slot.name, stored: value !== null });
  });
}
