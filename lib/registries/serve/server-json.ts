import { OFFICIAL_META } from '@/lib/audit/import/formats/server-json';
import { cleanLabel } from '@/lib/audit/import/naming';
import { endpointOf, knownGatewayUrl } from '@/lib/gateway/enforcement/heartbeat';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { db } from '@/lib/platform/db';
import type { Approved } from './find-approved';
import { direct, throughGateway } from './launch';
import { publishedName } from './published-name';

const SCHEMA = 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json';
/** What server.json allows a title and a description. */
const LABEL_LENGTH = 100;

export interface ServerResponse {
  server: { name: string; version: string };
  _meta: object;
}

async function responseOf(approved: Approved, revisionNumber: number, gateway: string | null): Promise<ServerResponse> {
  const { server, approval, isWithdrawn, updatedAt } = approved;
  const snapshot = await readSnapshot(db(), approval.snapshotId);
  const { type } = snapshot.settings.source;
  const title = cleanLabel(server.name, LABEL_LENGTH) || 'Server';
  const launch =
    gateway && type !== 'catalogue'
      ? throughGateway(endpointOf(gateway, server.name))
      : direct(snapshot, snapshot.listing.transport);
  const release = type === 'npm' || type === 'pypi' ? snapshot.artifact?.version : null;
  const document = {
    ...{ $schema: SCHEMA, name: publishedName(server), title },
    description: cleanLabel(server.description, LABEL_LENGTH) || title,
    version: release ?? `${revisionNumber}.0.0`,
    ...(!isWithdrawn && launch),
  };
  const official = { status: isWithdrawn ? 'deleted' : 'active', publishedAt: approval.createdAt, updatedAt };
  const terms = { stage: approval.stage, expiresAt: approval.expiresAt, snapshotDigest: snapshot.digest };
  return {
    server: document,
    _meta: {
      [OFFICIAL_META]: { ...official, isLatest: true },
      ...(!isWithdrawn && { 'internal.gatehouse/approval': terms }),
    },
  };
}

/** From the approved snapshots, which hold no secret, and never from what a server has become since. */
export async function responsesOf(page: Approved[]): Promise<ServerResponse[]> {
  const gateway = await knownGatewayUrl(db());
  const revisions = await db().revision.findMany({
    where: { id: { in: page.map(({ approval }) => approval.revisionId) } },
    select: { id: true, number: true },
  });
  const numbers = new Map(revisions.map(({ id, number }) => [id, number]));
  const responses: ServerResponse[] = [];
  // One at a time, since a snapshot can be megabytes.
  for (const approved of page)
    responses.push(await responseOf(approved, numbers.get(approved.approval.revisionId) ?? 1, gateway));
  return responses;
}
