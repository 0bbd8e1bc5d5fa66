import type { Settings } from '@/lib/audit/model/launch';
import type { Prisma, Tx } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import type { RevisionChoice } from './revision-choice';
import { isAudited, type Stage } from './stages';

const SNAPSHOT_HEAD = { select: { id: true, digest: true, parts: true, toolCount: true } } as const;
const REVISION = { omit: { savedCatalogue: true }, include: { snapshot: SNAPSHOT_HEAD } } as const;

export const APPROVAL_INCLUDE = {
  snapshot: SNAPSHOT_HEAD,
  revision: { select: { id: true, number: true, target: true } },
} as const;

export const SERVER_INCLUDE = {
  owner: { select: { id: true, name: true, role: true, disabledAt: true } },
  decoy: { select: { kind: true } },
  live: REVISION,
  candidate: REVISION,
  approval: { include: APPROVAL_INCLUDE },
} as const satisfies Prisma.ServerInclude;

type ServerRow = Prisma.ServerGetPayload<{ include: typeof SERVER_INCLUDE }>;
export type LoadedRevision = NonNullable<ServerRow['live']>;
export type LoadedApproval = NonNullable<ServerRow['approval']>;
/** `live` is only ever null within the transaction that adds the server. */
export type LoadedServer = Omit<ServerRow, 'live' | 'stage'> & { live: LoadedRevision; stage: Stage };

export async function loadServer(tx: Tx, id: string): Promise<LoadedServer> {
  return found(await tx.server.findUnique({ where: { id }, include: SERVER_INCLUDE }), 'server') as LoadedServer;
}

/** Whatever changes a server, its findings or its approvals takes this lock first, and so sees the last change. */
export async function lockServer(tx: Tx, id: string): Promise<LoadedServer> {
  await tx.$executeRaw`SELECT 1 FROM "Server" WHERE id = ${id} FOR NO KEY UPDATE`;
  return loadServer(tx, id);
}

export function revisionOf(server: LoadedServer, choice: RevisionChoice): LoadedRevision {
  const revision = server[choice];
  if (!revision) throw new AppError('not-found', `${server.name} has no candidate. Add one in its settings.`);
  return revision;
}

export function revisionsOf(server: LoadedServer): LoadedRevision[] {
  return server.candidate ? [server.live, server.candidate] : [server.live];
}

export function settingsOf(revision: { settings: string }): Settings {
  return JSON.parse(revision.settings);
}

export function requireActive(server: LoadedServer): void {
  if (!isAudited(server.stage)) {
    throw new AppError('conflict', `${server.name} is ${server.stage}. A reviewer can reinstate it to intake.`);
  }
}

export async function isEditable(tx: Tx, server: LoadedServer, revisionId: string): Promise<boolean> {
  // Back in intake, a revision that was once approved may be worked on again; its approvals no longer restore it.
  return server.approval === null || (await tx.approval.count({ where: { serverId: server.id, revisionId } })) === 0;
}
