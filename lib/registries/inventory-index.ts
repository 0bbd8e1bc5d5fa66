import { claimName } from '@/lib/audit/import/naming';
import { endpointOf, knownGatewayUrl } from '@/lib/gateway/enforcement/heartbeat';
import { openCredentials } from '@/lib/inventory/credentials';
import { settingsOf } from '@/lib/inventory/load-server';
import { isAudited, isDeployed } from '@/lib/inventory/stages';
import type { Tx } from '@/lib/platform/db';
import { hasSecretInPath, identityOf } from './identity';
import type { Offer, ReadEntry } from './read-entries';

export interface Known {
  /** Null until the record is made. */
  id: string | null;
  name: string;
  stage: string;
  target: string;
}

/** Where an entry belongs: with a record that is there, with a new one, or nowhere. */
export type Placement = { offer: Offer; server: Known; isNew: boolean } | { problem: string; target: string | null };

interface RevisionRow extends Known {
  id: string;
  revisionId: string;
  settings: string;
}

/** Of several records of one thing: one that is audited, then the one with this very target, then a deployed one. */
function scoreOf(server: Known, offer: Offer): number {
  return (
    (isAudited(server.stage) ? 4 : 0) + (server.target === offer.target ? 2 : 0) + Number(isDeployed(server.stage))
  );
}

/** The inventory by what each record runs, in memory, so that a listing of thousands needs no query for each entry. */
export class InventoryIndex {
  private readonly byIdentity = new Map<string, Known[]>();
  private readonly loaded = new Set<string>();
  private names = new Set<string>();

  /** Learns of the records added since the last call. Under the turn on server names, none can be missed. */
  async catchUp(tx: Tx): Promise<void> {
    const servers = await tx.$queryRaw<{ id: string; name: string }[]>`SELECT id, name FROM "Server"`;
    this.names = new Set(servers.map(({ name }) => name.toLowerCase()));
    const fresh = servers.filter(({ id }) => !this.loaded.has(id)).map(({ id }) => id);
    if (fresh.length === 0) return;

    const gateway = await knownGatewayUrl(tx);
    const rows = await tx.$queryRaw<RevisionRow[]>`
      SELECT s.id, s.name, s.stage, r.id AS "revisionId", r.target, r.settings
      FROM "Server" s JOIN "Revision" r ON r."serverId" = s.id AND r.id IN (s."liveId", s."candidateId")
      WHERE s.id = ANY(${fresh}::text[]) ORDER BY s.id`;
    for (const { revisionId, settings, ...server } of rows) {
      const { source } = settingsOf({ settings });
      const holder = { id: revisionId, serverId: server.id };
      const opened = hasSecretInPath(source) ? await openCredentials(tx, holder, source) : null;
      this.file(identityOf(source, opened?.credentials.inline), server);
      // A company's registry may list a server by its address at Gatehouse's own gateway.
      const url = gateway && endpointOf(gateway, server.name);
      if (url) this.file(identityOf({ type: 'remote', url, transport: 'auto' }), server);
    }
    for (const id of fresh) this.loaded.add(id);
  }

  /** A new record is filed at once, so that later entries for the same thing join it. */
  place({ offers, problem, listed }: ReadEntry): Placement {
    const [match] = offers
      .flatMap((offer) => (this.byIdentity.get(offer.identity) ?? []).map((server) => ({ offer, server })))
      .sort((a, b) => scoreOf(b.server, b.offer) - scoreOf(a.server, a.offer));
    if (match) return { ...match, isNew: false };

    const offer = offers.find(({ refusal }) => refusal === null);
    if (!offer) return { problem: problem ?? offers[0]?.refusal ?? '', target: offers[0]?.target ?? null };
    const name = claimName(offer.imported.name, listed.qualifier, this.names);
    const server = { id: null, name, stage: 'intake', target: offer.target };
    this.file(offer.identity, server);
    return { offer, server, isNew: true };
  }

  created(server: Known, id: string): void {
    server.id = id;
    this.loaded.add(id);
  }

  private file(identity: string | null, server: Known): void {
    if (identity) this.byIdentity.set(identity, [...(this.byIdentity.get(identity) ?? []), server]);
  }
}
