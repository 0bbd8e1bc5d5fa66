import { LRUCache } from 'lru-cache';
import { isObject } from '@/lib/audit/snapshot/json';
import { hashEntry } from '@/lib/audit/snapshot/normalise';
import { byName } from '@/lib/audit/snapshot/tools';
import { boundedName } from '@/lib/audit/suites/bounded-name';
import type { DecoyKind } from '@/lib/audit/synthetic/decoy/kinds';
import { readBehaviour } from '@/lib/behaviour/read-behaviour';
import { classifyAllowed } from '@/lib/exfiltration/corrections';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { isDeployed, type DeployedStage } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { digestOf } from '@/lib/platform/hash';
import { readSettings } from '@/lib/settings/read-settings';
import { audienceOf } from '../callers/audience';
import type { Denial } from '../controls';
import { freshCache } from '../fresh-cache';
import type { ApprovedTool, Route } from '../route';
import { readRules } from '../rules/read-rules';
import { changedIn, definitionsOf } from './definitions';

const MAX_ROUTES = 2000;

export type Routing = { route: Route } | { denial: Denial; serverId: string | null };

/** All that a route is made from, but for the snapshots' bodies, which never change. */
interface Head {
  id: string;
  ownerId: string | null;
  stage: string;
  approvalId: string | null;
  revisionId: string;
  snapshotId: string;
  expiresAt: Date;
  allowedTools: string[];
  admits: unknown;
  policyVersion: number;
  lastSeenSnapshotId: string | null;
  decoy: DecoyKind | null;
  /** These two only show when the tools' capabilities must be worked out again. */
  behaviour: string | null;
  corrections: string | null;
}

async function readHead(name: string): Promise<Head | undefined> {
  const [head] = await db().$queryRaw<Head[]>`
    SELECT s.id, s."ownerId", s.stage, s."approvalId", a."revisionId", a."snapshotId", a."expiresAt", a."allowedTools",
      a.admits, a."policyVersion", r."snapshotId" AS "lastSeenSnapshotId", md5(r."behaviourSummary") AS behaviour,
      (SELECT kind FROM "Decoy" d WHERE d."serverId" = s.id) AS decoy,
      (SELECT md5(string_agg(c."definitionDigest" || c.capabilities::text, '' ORDER BY c."definitionDigest"))
        FROM "CapabilityCorrection" c WHERE c."serverId" = s.id) AS corrections
    FROM "Server" s
    LEFT JOIN "Approval" a ON a.id = s."approvalId"
    LEFT JOIN "Revision" r ON r.id = a."revisionId"
    WHERE s.name = ${name}`;
  return head;
}

async function definitionsFor(head: Head): Promise<Pick<Route, 'snapshot' | 'tools' | 'changed'>> {
  const { snapshotId, lastSeenSnapshotId } = head;
  const snapshot = await readSnapshot(db(), snapshotId);
  const behaviour = await readBehaviour(db(), head.revisionId);
  const classified = await classifyAllowed(db(), head.id, snapshot, head.allowedTools, behaviour);
  const capabilities = new Map(classified.map((one) => [one.tool, one.capabilities]));
  const allowed = new Set(head.allowedTools);
  const tools = new Map<string, ApprovedTool>();
  const named = byName(snapshot.catalogue.tools);
  for (const definition of snapshot.catalogue.tools) {
    if (!isObject(definition) || typeof definition.name !== 'string') continue;
    const { name } = definition;
    // Of two tools with one name, nobody can say which would run.
    if (!allowed.has(storable(name)) || named.get(name)?.length !== 1) continue;
    const can = (capabilities.get(boundedName(name)) ?? []).map(({ capability }) => capability);
    tools.set(name, { name, definition, schemaHash: hashEntry(definition), capabilities: can });
  }

  if (!lastSeenSnapshotId || lastSeenSnapshotId === snapshotId) return { snapshot, tools, changed: new Set() };
  const { catalogue, listing } = await readSnapshot(db(), lastSeenSnapshotId);
  const seen = definitionsOf(catalogue);
  // A partial list proves no removal.
  const changed = changedIn(seen, definitionsOf(snapshot.catalogue)).filter((key) => listing.complete || seen.has(key));
  return { snapshot, tools, changed: new Set(changed) };
}

function refusal(message: string, serverId: string | null): Routing {
  return { denial: { control: 'approval', message }, serverId };
}

const NOT_APPROVED = 'No approved server has this name. Copy the address from the server’s Gateway tab in Gatehouse.';
const built = new LRUCache<string, { basis: string; route: Route }>({ max: MAX_ROUTES });
const settings = freshCache(() => readSettings());

async function readRouting(name: string): Promise<Routing | null> {
  const head = await readHead(name);
  if (!head?.approvalId || !isDeployed(head.stage)) {
    built.delete(name);
    if (!head) return null;
    return refusal(head.stage === 'suspended' ? 'This server is suspended. Ask its owner.' : NOT_APPROVED, head.id);
  }
  const { id, ownerId, revisionId, snapshotId, expiresAt } = head;
  const [{ rules, version }, installation] = await Promise.all([readRules(id), settings.get('')]);
  const { allowedRanges = [], allowedRoots = [] } = installation ?? {};
  const basis = digestOf([head, version, allowedRanges, allowedRoots]);
  const earlier = built.get(name);
  if (earlier?.basis === basis) return { route: earlier.route };

  const route: Route = {
    ...(await definitionsFor(head)),
    ...{ rules, allowedRanges, allowedRoots },
    server: { id, name, ownerId },
    decoy: head.decoy,
    stage: head.stage as DeployedStage,
    approval: { id: head.approvalId, revisionId, snapshotId, expiresAt },
    audience: audienceOf(head, head),
    policyVersion: `${head.policyVersion}.${version}`,
  };
  const { type } = route.snapshot.settings.source;
  if (type === 'a2a' || (type === 'catalogue' && !head.decoy))
    return refusal('This server has no MCP endpoint to call.', id);
  built.set(name, { basis, route });
  return { route };
}

const routings = freshCache(readRouting, MAX_ROUTES);

/** Read on first use and confirmed while in use, so the fleet's size costs nothing. Rejects when it is 5 s stale. */
export async function routeTo(name: string): Promise<Routing> {
  const routing = (await routings.get(name)) ?? refusal(NOT_APPROVED, null);
  if (!('route' in routing) || routing.route.approval.expiresAt > now()) return routing;
  return refusal('This server’s approval has expired. Ask its owner to renew it.', routing.route.server.id);
}

/** The next request reads the database. */
export const forgetRoute = routings.forget;
