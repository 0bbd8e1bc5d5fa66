import type { z } from 'zod';
import { endpointOf, knownGatewayUrl } from '@/lib/gateway/enforcement/heartbeat';
import { loadServer, revisionsOf } from '@/lib/inventory/load-server';
import { isoOrNull, now } from '@/lib/platform/clock';
import { db, type Registry } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { containing, pageArgs, toPage, type Page } from '@/lib/platform/paging';
import { identityOf } from './identity';
import type { RegistryKind } from './kinds';
import type { Counts, entryQuerySchema, EntryView, ListingView, RegistryView } from './schemas';

const ref = { select: { id: true, name: true } } as const;
const MOST_LISTINGS = 100;

export function registryView(registry: Registry): RegistryView {
  const { id, name, url, include, exclude, ownerId, enabled, problem, claimedUntil } = registry;
  return {
    ...{ id, name, url, include, exclude, ownerId, enabled, problem },
    kind: registry.kind as RegistryKind,
    hasCredential: registry.ciphertext !== null,
    reading: claimedUntil !== null && claimedUntil > now(),
    lastReadAt: isoOrNull(registry.lastReadAt),
    lastGoodAt: isoOrNull(registry.lastGoodAt),
    counts: registry.counts as Counts | null,
  };
}

export async function listRegistries(): Promise<RegistryView[]> {
  return (await db().registry.findMany({ orderBy: { name: 'asc' } })).map(registryView);
}

export async function listEntries(id: string, query: z.output<typeof entryQuerySchema>): Promise<Page<EntryView>> {
  found(await db().registry.findUnique({ where: { id }, ...ref }), 'registry');
  const where = {
    registryId: id,
    ...(query.q && { name: containing(query.q) }),
    ...(query.problem !== undefined && { problem: query.problem ? { not: null } : null }),
  };
  const select = { id: true, name: true, target: true, problem: true, server: ref };
  const [rows, total] = await Promise.all([
    db().registryEntry.findMany({ where, select, orderBy: [{ name: 'asc' }, { id: 'asc' }], ...pageArgs(query) }),
    db().registryEntry.count({ where }),
  ]);
  return toPage(rows, total, query, (row) => row);
}

/** Another spelling of an address is no difference, but another version of a package is. */
function comparable(target: string): string {
  return (/^https?:/i.test(target) && identityOf({ type: 'remote', url: target, transport: 'auto' })) || target;
}

export async function listListings(serverId: string): Promise<ListingView[]> {
  const server = await loadServer(db(), serverId);
  const gateway = await knownGatewayUrl(db());
  const targets = revisionsOf(server).map(({ target }) => target);
  const audited = [...targets, ...(gateway ? [endpointOf(gateway, server.name)] : [])].map(comparable);
  const rows = await db().registryEntry.findMany({
    where: { serverId },
    include: { registry: ref },
    orderBy: [{ registry: { name: 'asc' } }, { name: 'asc' }],
    take: MOST_LISTINGS,
  });
  return rows.map(({ id, registry, name, target }) => ({
    ...{ id, registry, name, target: target ?? '' },
    differs: !audited.includes(comparable(target ?? '')),
  }));
}
