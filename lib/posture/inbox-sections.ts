import { EXPIRY_WARNING } from '@/lib/approvals/expiry-warning';
import { SEVERITIES, type Severity } from '@/lib/audit/model/severity';
import { shorten } from '@/lib/audit/text/shorten';
import { addressOfRevision } from '@/lib/connections/address';
import { GATEWAY_PURPOSES } from '@/lib/connections/sealed';
import { findFindings, totalFindings, type FindingFilter } from '@/lib/findings/find-findings';
import { factsOf, withStatus } from '@/lib/gateway/held/standing';
import { serverRefs } from '@/lib/inventory/server-refs';
import { stageName } from '@/lib/inventory/stages';
import { after, DAY, isoOrNull, now } from '@/lib/platform/clock';
import { db, type Prisma } from '@/lib/platform/db';
import type { Ref } from '@/lib/platform/fields';
import type { Inbox } from './schemas';

type Item = Inbox['sections'][number]['items'][number];
export interface Listed {
  total: number;
  items: Item[];
}

const take = 8;
const ref = { select: { id: true, name: true } } as const;

function item(
  id: string,
  server: Ref,
  text: string,
  href: string,
  more: { since?: Date | null; dueAt?: Date | null; severity?: string },
): Item {
  return {
    id,
    server: { id: server.id, name: server.name },
    text: shorten(text, 200),
    href,
    severity: (more.severity as Severity | undefined) ?? null,
    since: isoOrNull(more.since),
    dueAt: isoOrNull(more.dueAt),
  };
}

/** The worst first, and the oldest of those. Asking by severity reads only as far as the section is long. */
export async function findings(filter: FindingFilter): Promise<Listed> {
  const total = await totalFindings(filter);
  const rows = [];
  for (const severity of SEVERITIES.filter((one) => filter.severity?.includes(one) ?? true)) {
    if (rows.length >= Math.min(total, take)) break;
    rows.push(...(await findFindings({ ...filter, severity: [severity], sort: 'opened' }, take - rows.length)));
  }
  return {
    total,
    items: rows.map((row) =>
      item(row.id, row.server, row.message, `/findings/${row.id}`, { ...row, since: row.openedAt }),
    ),
  };
}

export async function requests(where: Prisma.StageRequestWhereInput): Promise<Listed> {
  const rows = await db().stageRequest.findMany({
    where,
    include: { server: true, requestedBy: ref },
    orderBy: { createdAt: 'asc' },
    take,
  });
  return {
    total: await db().stageRequest.count({ where }),
    items: rows.map(({ id, server, revisionId, requestedBy, kind, stage, note, createdAt }) => {
      const wanted = `${kind === 're-approval' ? 're-approval for ' : ''}${stageName(stage)}`;
      const href = `/servers/${server.id}/review${revisionId === server.candidateId ? '?revision=candidate' : ''}`;
      return item(id, server, requestedBy ? `${requestedBy.name} requests ${wanted}.` : note, href, {
        since: createdAt,
      });
    }),
  };
}

/** Servers whose last request was sent back. */
export async function sentBack(servers: Prisma.ServerWhereInput): Promise<Listed> {
  const rows = await db().server.findMany({
    where: { ...servers, requests: { some: { status: 'changes-requested' }, none: { status: 'open' } } },
    include: { requests: { orderBy: { id: 'desc' }, take: 1 } },
  });
  const items = rows.flatMap((server) =>
    server.requests
      .filter(({ status }) => status === 'changes-requested')
      .map(({ id, decidedByName, decisionNote, decidedAt }) =>
        item(id, server, `${decidedByName}: ${decisionNote}`, `/servers/${server.id}/review`, { since: decidedAt }),
      ),
  );
  return { total: items.length, items: items.slice(0, take) };
}

/** How the last week's requests for someone's servers ended. */
export async function decidedRequests(ownerId: string): Promise<Item[]> {
  const rows = await db().stageRequest.findMany({
    where: { server: { ownerId }, status: { in: ['approved', 'rejected'] }, decidedAt: { gt: after(now(), -7 * DAY) } },
    include: { server: ref },
    orderBy: [{ decidedAt: 'desc' }, { id: 'desc' }],
    take,
  });
  return rows.map(({ id, server, status, stage, decidedByName, decisionNote, decidedAt }) => {
    const outcome = `${decidedByName} ${status} the request for ${stageName(stage)}`;
    const text = decisionNote ? `${outcome}: ${decisionNote}` : `${outcome}.`;
    return item(id, server, text, `/servers/${server.id}`, { since: decidedAt });
  });
}

export async function pendingEvidence(server: Prisma.ServerWhereInput): Promise<Listed> {
  const where = { status: 'pending', server };
  const rows = await db().evidence.findMany({
    where,
    select: { id: true, title: true, createdAt: true, server: ref },
    orderBy: { createdAt: 'asc' },
    take,
  });
  return {
    total: await db().evidence.count({ where }),
    items: rows.map((row) =>
      item(row.id, row.server, row.title, `/servers/${row.server.id}/evidence`, { since: row.createdAt }),
    ),
  };
}

/** Less those of a person who may not approve their own. */
export async function heldCalls(exceptOf: string | null): Promise<Listed> {
  const where = {
    ...withStatus('waiting'),
    synthetic: false,
    OR: [{ personId: null }, { personId: { not: exceptOf ?? '' } }],
  };
  const rows = await db().heldCall.findMany({ where, orderBy: { id: 'asc' }, take });
  const serverOf = await serverRefs(rows);
  return {
    total: await db().heldCall.count({ where }),
    items: rows.flatMap((held) => {
      const server = serverOf(held.serverId);
      const text = `${factsOf(held).identity.name} called ${held.tool}.`;
      return server ? item(held.id, server, text, `/held-calls/${held.id}`, { dueAt: held.expiresAt }) : [];
    }),
  };
}

export async function lapsedSignIns(server: Prisma.ServerWhereInput): Promise<Listed> {
  const where = { state: 'lapsed', userId: null, server };
  const select = {
    id: true,
    name: true,
    origin: true,
    purpose: true,
    server: { select: { ...ref.select, live: { select: { settings: true } } } },
  };
  const rows = await db().connection.findMany({ where, select, orderBy: { connectedAt: 'asc' }, take });
  return {
    total: await db().connection.count({ where }),
    items: rows.map(({ id, name, origin, purpose, server }) => {
      if (purpose === GATEWAY_PURPOSES.shared) {
        const text = 'The gateway’s shared credential has lapsed, so calls that need it are denied.';
        return item(id, server, text, `/servers/${server.id}/gateway`, {});
      }
      const isLive = server.live && addressOfRevision(server.live)?.origin === origin;
      const text = `${name ? `The test identity ${name}` : 'The sign-in for audits'} has lapsed, so audits are incomplete.`;
      return item(id, server, text, `/servers/${server.id}/access${isLive ? '' : '?revision=candidate'}`, {});
    }),
  };
}

export async function expiringExceptions(scope: Prisma.ExceptionWhereInput): Promise<Listed> {
  const where = { ...scope, endedAt: null, expiresAt: { lte: after(now(), EXPIRY_WARNING) } };
  const rows = await db().exception.findMany({ where, include: { server: ref }, orderBy: { expiresAt: 'asc' }, take });
  return {
    total: await db().exception.count({ where }),
    items: rows.map(({ id, server, findingId, reason, expiresAt }) =>
      item(id, server, reason, findingId ? `/findings/${findingId}` : `/servers/${server.id}/review`, {
        dueAt: expiresAt,
      }),
    ),
  };
}

const SERVER_FACTS = {
  live: { select: { lastRunProblem: true, target: true } },
  approval: { select: { stage: true, expiresAt: true } },
} as const;
type ServerFacts = Prisma.ServerGetPayload<{ include: typeof SERVER_FACTS }>;

export async function servers(
  where: Prisma.ServerWhereInput,
  describe: (server: ServerFacts) => { text: string; tab?: string; dueAt?: Date },
): Promise<Listed> {
  const total = await db().server.count({ where });
  const rows =
    total > 0 ? await db().server.findMany({ where, include: SERVER_FACTS, orderBy: { stageSince: 'asc' }, take }) : [];
  return {
    total,
    items: rows.map((server) => {
      const { text, tab = '', dueAt } = describe(server);
      return item(server.id, server, text, `/servers/${server.id}${tab}`, { dueAt });
    }),
  };
}
