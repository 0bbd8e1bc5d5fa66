import type { Actor } from '@/lib/access/permissions';
import { findFindingMatches, findPackages, findRequests, findRules, findServers, findTools } from './find-fleet';
import { findSnapshots, findTraces } from './find-ids';
import { findPeople, findWorkloads } from './find-people';
import { MATCH_KINDS, type Found, type Match, type MatchKind, type SearchQuery } from './schemas';

const FINDERS: Record<MatchKind, (query: SearchQuery, actor: Actor) => Promise<Found[]>> = {
  trace: findTraces,
  snapshot: findSnapshots,
  server: findServers,
  request: findRequests,
  tool: findTools,
  finding: findFindingMatches,
  rule: findRules,
  package: findPackages,
  person: findPeople,
  workload: findWorkloads,
};

/** The best few of each kind that the actor may see. Nothing is counted, which is what keeps it quick. */
export async function search(actor: Actor, query: SearchQuery): Promise<Match[]> {
  if (!query.q) return [];
  const kinds = await Promise.all(
    MATCH_KINDS.map(async (kind) => (await FINDERS[kind](query, actor)).map((found) => ({ kind, ...found }))),
  );
  return kinds.flat();
}
