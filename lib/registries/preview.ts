import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { db } from '@/lib/platform/db';
import { AppError, found, messageOf } from '@/lib/platform/errors';
import { readSettings } from '@/lib/settings/read-settings';
import { checkAddress } from './check-address';
import { credentialFor, openCredential } from './credential';
import { fetchListing } from './fetch-listing';
import { InventoryIndex } from './inventory-index';
import { readEntries } from './read-entries';
import { isListingFault } from './read-registry';
import type { EntryFields, Preview, PreviewInput } from './schemas';

const SHOWN = 50;

/** What a first read would do. It writes nothing. */
export async function previewRegistry(actor: Actor, input: PreviewInput): Promise<Preview> {
  authorize(actor, 'settings:manage');
  const { registryId: id, url, credential } = input;
  const stored = id ? found(await db().registry.findUnique({ where: { id } }), 'registry') : undefined;
  await checkAddress(db(), input, stored);
  const kept = credential === undefined && stored ? openCredential(stored) : undefined;
  const credentials = credential ? credentialFor(url, credential) : kept;

  const { allowedRanges } = await readSettings();
  const { entries, filtered } = await fetchListing({ ...input, credentials, allowedRanges }).catch((error: unknown) => {
    throw isListingFault(error) ? new AppError('invalid', messageOf(error)) : error;
  });
  const index = new InventoryIndex();
  await index.catchUp(db());

  const [problems, added, known]: [EntryFields[], EntryFields[], EntryFields[]] = [[], [], []];
  for (const entry of await readEntries(entries, allowedRanges)) {
    const placed = index.place(entry);
    if ('problem' in placed) {
      problems.push({ ...placed, name: entry.name, server: null });
      continue;
    }
    const { offer, server, isNew } = placed;
    const record = server.id ? { id: server.id, name: server.name } : null;
    (isNew ? added : known).push({ name: entry.name, target: offer.target, server: record, problem: null });
  }
  return {
    counts: {
      listed: entries.length + filtered,
      filtered,
      added: added.length,
      known: known.length,
      problems: problems.length,
    },
    // A second entry for a new server has no record to point to yet.
    entries: [problems, added, known.filter(({ server }) => server)].flatMap((group) => group.slice(0, SHOWN)),
  };
}
