import { audienceOf } from '@/lib/gateway/callers/audience';
import { DEPLOYED_STAGES, isDeployed } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import { db, type Prisma } from '@/lib/platform/db';
import { candidatesFor, publishedName } from './published-name';
import type { Reader } from './reader';

const CHUNK = 500;

const TERMS = {
  select: { id: true, stage: true, admits: true, snapshotId: true, revisionId: true, createdAt: true, expiresAt: true },
} as const;
const HEAD = { id: true, name: true, description: true, ownerId: true, stage: true, stageSince: true } as const;

type Terms = Prisma.ApprovalGetPayload<typeof TERMS>;
type Head = Prisma.ServerGetPayload<{ select: typeof HEAD }>;

export interface Approved {
  server: Head;
  approval: Terms;
  /** It was on this reader's list once, and no longer is. */
  isWithdrawn: boolean;
  updatedAt: Date;
}

export interface Search {
  /** The id of the last server of the page before. */
  cursor?: string;
  limit: number;
  /** Part of the published name, or of the server's own. */
  search?: string;
  name?: string;
  updatedSince?: Date;
  withWithdrawn?: boolean;
}

function standingOf(server: Head, current: Terms | null, earlier: Terms[], reader: Reader): Approved | null {
  const admits = (approval: Terms): boolean => reader(audienceOf(server, approval));
  const expiredAt = current && current.expiresAt <= now() ? current.expiresAt : null;
  const isServed = current && !expiredAt && isDeployed(server.stage) && admits(current);
  const approval = isServed ? current : earlier.find(admits);
  if (!approval) return null;
  const times = [server.stageSince, current?.createdAt, expiredAt].map((time) => time?.getTime() ?? 0);
  return { server, approval, isWithdrawn: !isServed, updatedAt: new Date(Math.max(...times)) };
}

function isWanted({ server, updatedAt }: Approved, { name, search = '', updatedSince }: Search): boolean {
  const published = publishedName(server);
  if ((name !== undefined && name !== published) || (updatedSince && updatedAt < updatedSince)) return false;
  return [published, server.name].some((text) => text.toLowerCase().includes(search.toLowerCase()));
}

/** Up to `limit` servers, in the order of their ids. Audiences are judged here, by the gateway's own rule. */
export async function findApproved(reader: Reader, query: Search): Promise<Approved[]> {
  const { name, limit, withWithdrawn } = query;
  const served = { stage: { in: [...DEPLOYED_STAGES] }, approval: { expiresAt: { gt: now() } } };
  const where = {
    ...(withWithdrawn ? { approvals: { some: {} } } : served),
    ...(name !== undefined && candidatesFor(name)),
    // Neither a decoy nor an A2A agent is an MCP server that a person should install.
    decoy: null,
    live: { kind: { not: 'agent' } },
  };
  const found: Approved[] = [];
  for (let after = query.cursor ?? ''; found.length < limit;) {
    const rows = await db().server.findMany({
      where: { ...where, id: { gt: after } },
      select: { ...HEAD, approval: TERMS, approvals: withWithdrawn === true && { ...TERMS, orderBy: { id: 'desc' } } },
      orderBy: { id: 'asc' },
      take: CHUNK,
    });
    for (const { approval, approvals = [], ...server } of rows) {
      const standing = standingOf(server, approval, approvals, reader);
      if (standing && isWanted(standing, query)) found.push(standing);
      after = server.id;
    }
    if (rows.length < CHUNK) break;
  }
  return found.slice(0, limit);
}
