import { setImmediate as breathe } from 'node:timers/promises';
import { buildServer } from '@/lib/audit/import/build-server';
import { refuse } from '@/lib/audit/import/draft';
import { cleanLabel } from '@/lib/audit/import/naming';
import type { ImportedServer } from '@/lib/audit/import/result';
import { targetOf } from '@/lib/audit/model/launch';
import { settingsRefusal } from '@/lib/inventory/check-settings';
import { isAppError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { log } from '@/lib/platform/log';
import type { Entry } from './fetch-listing';
import { identityOf } from './identity';

/** One way to run what an entry lists. */
export interface Offer {
  imported: ImportedServer;
  identity: string;
  target: string;
  /** Why no record may be made of it. It can still match one that exists. */
  refusal: string | null;
}

export interface ReadEntry extends Entry {
  offers: Offer[];
  /** Why there are no offers. */
  problem: string | null;
}

function offersOf({ listed }: Entry, allowedRanges: string[]): Offer[] {
  const offers = listed.read().flatMap((draft) => {
    const imported = buildServer(draft);
    const { settings } = imported;
    const identity = identityOf(settings.source, imported.credentials.inline);
    const target = storable(targetOf(settings.source));
    return identity ? [{ imported, identity, target, refusal: settingsRefusal(settings, allowedRanges) }] : [];
  });
  return offers.length > 0 ? offers : refuse('It names no valid address, package or image.');
}

function readEntry(entry: Entry, allowedRanges: string[]): ReadEntry {
  try {
    return { ...entry, offers: offersOf(entry, allowedRanges), problem: null };
  } catch (error) {
    if (!isAppError(error)) log.warn({ err: error, entry: entry.name }, 'A registry’s entry could not be read');
    const problem = isAppError(error) ? cleanLabel(error.message, 1000) : 'It is not in the shape that its kind has.';
    return { ...entry, offers: [], problem };
  }
}

/** Takes the secrets out of each. That is slow enough for thousands to hold up the process, so it pauses. */
export async function readEntries(entries: Entry[], allowedRanges: string[]): Promise<ReadEntry[]> {
  const read: ReadEntry[] = [];
  for (const entry of entries) if (read.push(readEntry(entry, allowedRanges)) % 50 === 0) await breathe();
  return read;
}
