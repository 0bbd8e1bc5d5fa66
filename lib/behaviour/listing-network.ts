import type { z } from 'zod';
import { authorizeJudge, conflictOfInterest } from '@/lib/access/independence';
import { parseHostPattern } from '@/lib/audit/collect/network/host-pattern';
import type { Target } from '@/lib/inventory/revision-choice';
import { now } from '@/lib/platform/clock';
import { Prisma } from '@/lib/platform/db';
import { AppError, messageOf } from '@/lib/platform/errors';
import { auditAfresh } from '@/lib/runs/queue-run';
import { doWork, GATEHOUSE, type Work } from '@/lib/trail/work';
import { lockLocal } from './lock-local';
import type { ListingNetwork, listingNetworkInputSchema } from './schemas';

interface Networked {
  id: string;
  serverId: string;
  number: number;
  listingNetwork: unknown;
}

export function listingNetworkOf(revision: Pick<Networked, 'listingNetwork'>): ListingNetwork | null {
  return revision.listingNetwork as ListingNetwork | null;
}

async function end(work: Work, revision: Networked, cause: string): Promise<void> {
  const hosts = listingNetworkOf(revision)?.hosts;
  if (!hosts) return;
  await work.tx.revision.update({ where: { id: revision.id }, data: { listingNetwork: Prisma.DbNull } });
  work.record('listing-network.ended', revision.serverId, { revision: revision.number, hosts, cause });
}

/** The reviewer vouched for this code with this key, and for no other. */
export function lapseListingNetwork(
  work: Work,
  revision: Networked,
  cause: 'source-changed' | 'credential-changed',
): Promise<void> {
  return end(work.by(GATEHOUSE), revision, cause);
}

function requireHost(host: string): void {
  try {
    parseHostPattern(host);
  } catch (error) {
    throw new AppError('invalid', messageOf(error));
  }
  if (/^\*\.[^.]*\.?(?::\d+)?$/.test(host)) {
    throw new AppError('invalid', `${host} would allow a whole top-level domain. Name the service’s own domain.`);
  }
}

export async function authoriseListing(
  target: Target,
  input: z.output<typeof listingNetworkInputSchema>,
): Promise<void> {
  const { actor } = target;
  const hosts = [...new Set(input.hosts)].sort();
  hosts.forEach(requireHost);
  await doWork(actor, async (work) => {
    const { server, revision } = await lockLocal(work.tx, target, 'network:authorise');
    await authorizeJudge(work.tx, actor, 'network:authorise', server);
    if (input.epoch !== undefined && input.epoch !== revision.epoch) {
      throw new AppError('conflict', 'The revision or its credentials changed while you were reading. Look again.');
    }
    const listingNetwork: ListingNetwork = { hosts, authorisedBy: actor.name, authorisedAt: now().toISOString() };
    await work.tx.revision.update({ where: { id: revision.id }, data: { listingNetwork } });
    await auditAfresh(work, revision.id);
    const teamOfOne = conflictOfInterest(actor, server) !== null;
    work.record('listing-network.authorised', server.id, { revision: revision.number, hosts, teamOfOne });
  });
}

/** Taking access away needs no second person. */
export async function withdrawListing(target: Target): Promise<void> {
  await doWork(target.actor, async (work) => {
    const { revision } = await lockLocal(work.tx, target, 'servers:edit');
    if (!listingNetworkOf(revision)) return;
    await end(work, revision, 'withdrawn');
    await auditAfresh(work, revision.id);
  });
}
