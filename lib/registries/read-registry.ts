import { randomUUID } from 'node:crypto';
import { raiseAlert, resolveAlert } from '@/lib/alerts/raise-alert';
import { refuse } from '@/lib/audit/import/draft';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { AppError, isAppError, messageOf } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { takeTurn } from '@/lib/platform/lock';
import { log } from '@/lib/platform/log';
import { readSettings } from '@/lib/settings/read-settings';
import { doWork, GATEHOUSE, type Work } from '@/lib/trail/work';
import { CLAIM_MS, releaseClaim, renewClaim, UNCLAIMED, type Claimed } from './claim';
import { openCredential } from './credential';
import { fetchListing, type Listing } from './fetch-listing';
import { InventoryIndex } from './inventory-index';
import { filterOf } from './name-filter';
import { readEntries } from './read-entries';
import { dropEntries, saveEntries } from './save-entries';
import type { Counts } from './schemas';

/** People who add a server wait for the same turn as each batch. */
const BATCH = 500;

export const alertKeyOf = (id: string): string => `registry-listing:${id}`;

/** For an error that is the registry's or the network's, and so is fit to show. */
export function isListingFault(error: unknown): boolean {
  return isAppError(error) || (error instanceof Error && error.name === 'OutboundError');
}

async function inBatches<Item>(
  registry: Claimed,
  items: Item[],
  signal: AbortSignal | undefined,
  save: (work: Work, batch: Item[]) => Promise<void>,
): Promise<void> {
  for (let at = 0; at < items.length; at += BATCH) {
    signal?.throwIfAborted();
    await doWork(GATEHOUSE, async (work) => {
      await takeTurn(work.tx, 'server-names');
      if (!(await renewClaim(work.tx, registry))) throw new AppError('conflict', 'The registry has been changed.');
      await save(work, items.slice(at, at + BATCH));
    });
  }
}

function emptinessOf({ entries, filtered }: Listing): string {
  if (entries.length > 0) return 'None of the listing’s entries can be read.';
  return filtered > 0 ? 'Suddenly no entry passes the filter.' : 'The listing is suddenly empty.';
}

async function reconcile(registry: Claimed, signal?: AbortSignal): Promise<Counts> {
  const { allowedRanges } = await readSettings();
  const location = { ...registry, credentials: openCredential(registry), allowedRanges };
  const listing = await fetchListing(location, signal);
  const { entries, filtered } = listing;
  const stored = await db().registryEntry.findMany({ where: { registryId: registry.id }, omit: { registryId: true } });
  const storedAt = new Map(stored.map((entry) => [entry.key, entry]));

  // A problem is looked at each time, since its cure may be on this side: a network that has been allowed.
  const unsettled = entries.filter(({ key, digest }) => {
    const before = storedAt.get(key);
    return !digest || before?.digest !== digest || before.problem !== null;
  });
  const changes = (await readEntries(unsettled, allowedRanges)).map((one) => ({
    ...one,
    before: storedAt.get(one.key),
  }));

  if (unsettled.length === entries.length && changes.every(({ offers }) => offers.length === 0)) {
    const isWanted = filterOf(registry);
    const had = stored.filter(({ serverId, name }) => serverId && isWanted(name)).length;
    if (had > 0) refuse(`${emptinessOf(listing)} It had ${had}. If that is right, pause or remove the registry.`);
  }

  const counts = { listed: entries.length + filtered, filtered, added: 0, problems: 0 };
  const index = new InventoryIndex();
  await inBatches(registry, changes, signal, async (work, batch) => {
    const { added, problems } = await saveEntries(work, registry, index, batch);
    counts.added += added;
    counts.problems += problems;
  });
  const keys = new Set(entries.map(({ key }) => key));
  const gone = stored.filter(({ key }) => !keys.has(key));
  await inBatches(registry, gone, signal, (work, batch) => dropEntries(work, registry, batch));
  return { ...counts, known: entries.length - counts.added - counts.problems };
}

function problemOf(error: unknown): string {
  if (isListingFault(error)) return storable(messageOf(error).slice(0, 1000));
  const reference = randomUUID().slice(0, 8);
  log.error({ err: error, reference }, 'A registry could not be read');
  return `Gatehouse failed while reading it. Its log has the cause under ${reference}.`;
}

/** Writes nothing if the claim has gone: whoever took it, or changed the registry, has the newer word. */
async function finish(
  registry: Claimed,
  startedAt: Date,
  outcome: { counts: Counts } | { problem: string },
): Promise<void> {
  const { id, name, claim } = registry;
  await doWork(GATEHOUSE, async (work) => {
    const result = 'counts' in outcome ? { ...outcome, problem: null, lastGoodAt: now() } : outcome;
    const data = { ...UNCLAIMED, ...result, dueAfter: startedAt, lastReadAt: now() };
    if ((await work.tx.registry.updateMany({ where: { id, claim }, data })).count === 0) return;
    const { problem } = result;
    if (problem === null) {
      if (await resolveAlert(work, alertKeyOf(id))) work.record('registry.recovered', null, { name });
    } else if (registry.enabled) {
      // Not for a paused registry, whose alert no sweep would resolve.
      const title = `The registry ${name} could not be read`;
      const alert = { key: alertKeyOf(id), title, detail: `${problem} Nothing was removed.`, path: '/registries' };
      if (await raiseAlert(work, alert)) work.record('registry.failed', null, { name, problem });
    }
  });
}

/** Reads a registry that the caller has claimed, and records how it went. After a shutdown it is still due. */
export async function readRegistry(registry: Claimed, startedAt: Date, signal?: AbortSignal): Promise<void> {
  const renewal = setInterval(() => {
    renewClaim(db(), registry).catch((error: unknown) =>
      log.warn({ err: error }, 'A registry’s claim was not renewed'),
    );
  }, CLAIM_MS / 4);
  try {
    await finish(registry, startedAt, { counts: await reconcile(registry, signal) });
  } catch (error) {
    await (signal?.aborted ? releaseClaim(registry) : finish(registry, startedAt, { problem: problemOf(error) }));
  } finally {
    clearInterval(renewal);
  }
}
