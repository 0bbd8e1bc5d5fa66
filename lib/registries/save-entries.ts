import { randomUUID } from 'node:crypto';
import { peopleWho } from '@/lib/access/users';
import { createServers } from '@/lib/inventory/create-server';
import { now } from '@/lib/platform/clock';
import type { Registry, RegistryEntry, Tx } from '@/lib/platform/db';
import { enqueueRuns, queueFor } from '@/lib/runs/queue-run';
import type { Work } from '@/lib/trail/work';
import type { InventoryIndex, Known, Placement } from './inventory-index';
import type { Offer, ReadEntry } from './read-entries';

export type StoredEntry = Omit<RegistryEntry, 'registryId'>;
export type Change = ReadEntry & { before?: StoredEntry };
type Link = Pick<RegistryEntry, 'target' | 'identity' | 'serverId' | 'problem'>;

const LINK_FIELDS = ['target', 'identity', 'serverId', 'problem'] as const;

// All of this file runs under the turn on server names, so that two registries neither add one thing twice nor
// disagree about `listed`.

async function markListed(tx: Tx, serverIds: (string | null | undefined)[]): Promise<void> {
  const ids = serverIds.filter(Boolean);
  await tx.$executeRaw`
    UPDATE "Server" SET listed = NOT listed WHERE id IN (
      SELECT id FROM "Server" s
      WHERE id = ANY(${ids}::text[]) AND listed <> EXISTS (SELECT FROM "RegistryEntry" e WHERE e."serverId" = s.id)
      ORDER BY id FOR NO KEY UPDATE)`;
}

async function admit(
  work: Work,
  registry: Registry,
  index: InventoryIndex,
  news: { offer: Offer; server: Known }[],
): Promise<void> {
  if (news.length === 0) return;
  const { tx } = work;
  const owner = await tx.user.findFirst({ where: { id: registry.ownerId ?? '', ...peopleWho('servers:edit') } });
  const wanted = news.map(({ offer, server }) => ({ imported: offer.imported, name: server.name }));
  const revisions = await createServers(work, wanted, owner?.id ?? null);
  revisions.forEach(({ serverId }, at) => index.created(news[at]?.server as Known, serverId));

  // At the sweep's priority: thousands of newcomers must not go ahead of an audit that someone waits for.
  const runs = await tx.run.createManyAndReturn({
    data: revisions.map((revision) => ({
      ...{ revisionId: revision.id, slot: randomUUID(), trigger: 'schedule' },
      ...{ queue: queueFor(revision), createdAt: now() },
    })),
  });
  work.afterCommit(() => enqueueRuns(runs));
}

/** An entry stays with its record even if that has been edited since, as when its owner has filled in a tenant. */
function keptLink({ before, offers }: Change): Link | null {
  const offer = offers.find(({ identity }) => identity === before?.identity);
  if (!offer || !before?.serverId) return null;
  return { target: offer.target, identity: offer.identity, serverId: before.serverId, problem: null };
}

function linkOf(placement: Placement, before?: StoredEntry): Link {
  if ('offer' in placement) {
    const { offer, server } = placement;
    return { target: offer.target, identity: offer.identity, serverId: server.id, problem: null };
  }
  // An entry that has turned unreadable is still listed.
  const { target, identity, serverId } = before?.serverId ? before : { ...placement, identity: null, serverId: null };
  return { target, identity, serverId, problem: placement.problem };
}

/** Links each entry to its record, which it makes if there is none. It changes nothing else about a record. */
export async function saveEntries(
  work: Work,
  registry: Registry,
  index: InventoryIndex,
  changes: Change[],
): Promise<{ added: number; problems: number }> {
  const { tx, record } = work;
  if (changes.some((change) => change.offers.length > 0 && !keptLink(change))) await index.catchUp(tx);
  const placed = changes.map((change) => ({ change, where: keptLink(change) ?? index.place(change) }));
  const news = placed.flatMap(({ where }) => ('isNew' in where && where.isNew ? [where] : []));
  await admit(work, registry, index, news);

  const linked = placed.map(({ change, where }) => ({
    ...change,
    link: 'serverId' in where ? where : linkOf(where, change.before),
  }));
  const written = linked.filter(
    ({ before, digest, link }) =>
      before?.digest !== digest || LINK_FIELDS.some((field) => before[field] !== link[field]),
  );
  const registryId = registry.id;
  await tx.registryEntry.deleteMany({ where: { registryId, key: { in: written.map(({ key }) => key) } } });
  await tx.registryEntry.createMany({
    data: written.map(({ before, key, name, digest, link }) => ({
      id: before?.id,
      registryId,
      key,
      name,
      digest,
      ...link,
    })),
  });
  for (const { before, name, link } of written) {
    const about = { registry: registry.name, entry: name };
    const hasMoved = before?.serverId !== link.serverId;
    if (before?.serverId && hasMoved) record('server.unlisted', before.serverId, about);
    if (link.serverId && (hasMoved || before?.target !== link.target))
      record('server.listed', link.serverId, { ...about, target: link.target ?? '' });
  }
  await markListed(
    tx,
    written.flatMap(({ before, link }) => [before?.serverId, link.serverId]),
  );
  return { added: news.length, problems: linked.filter(({ link }) => link.problem !== null).length };
}

/** Their records stay, and are still audited. */
export async function dropEntries({ tx, record }: Work, registry: Registry, entries: StoredEntry[]): Promise<void> {
  await tx.$executeRaw`DELETE FROM "RegistryEntry" WHERE id = ANY(${entries.map(({ id }) => id)}::text[])`;
  await markListed(
    tx,
    entries.map(({ serverId }) => serverId),
  );
  for (const { serverId, name } of entries)
    if (serverId) record('server.unlisted', serverId, { registry: registry.name, entry: name });
}
