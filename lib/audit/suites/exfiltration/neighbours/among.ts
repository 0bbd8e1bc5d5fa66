import type { Observed } from '@/lib/audit/model/behaviour';
import type { Neighbourhood } from '@/lib/audit/model/neighbourhood';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { compareText } from '@/lib/audit/snapshot/json';
import { classifyObserved } from '../proven-legs';
import { findNeighbours } from './find-neighbours';
import { MemoryIndex } from './memory-index';

const SERVERS_NAMED = 3;

/** The neighbourhood of each server in one client config, by name. The order of its entries makes no difference. */
export async function neighbourhoodsAmong(
  servers: readonly { name: string; catalogue: Catalogue; behaviour?: Observed }[],
): Promise<Map<string, Neighbourhood>> {
  const members = servers
    .map((server) => ({ ...server, tools: classifyObserved(server.catalogue, server.behaviour) }))
    .sort((a, b) => compareText(a.name, b.name));
  const index = new MemoryIndex();
  for (const { name, tools } of members) index.add(name, tools);

  const neighbourhoods = new Map<string, Neighbourhood>();
  for (const { name, catalogue, tools } of members) {
    const neighbours = await findNeighbours(catalogue, tools, index.around(name), SERVERS_NAMED);
    neighbourhoods.set(name, { corrections: [], neighbours });
  }
  return neighbourhoods;
}
