import { LRUCache } from 'lru-cache';
import { digestSnapshot } from '@/lib/audit/evaluate/input-digest';
import type { Observed } from '@/lib/audit/model/behaviour';
import type { Neighbourhood } from '@/lib/audit/model/neighbourhood';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { findNeighbours } from '@/lib/audit/suites/exfiltration/neighbours/find-neighbours';
import { namesMentionedIn } from '@/lib/audit/suites/exfiltration/neighbours/mentions';
import { classifyObserved, type ObservedTool } from '@/lib/audit/suites/exfiltration/proven-legs';
import { isDeployed } from '@/lib/inventory/stages';
import { db } from '@/lib/platform/db';
import { correctionsOn } from './corrections';
import { stageIndex } from './stage-index';

interface Placed {
  serverId: string;
  server: { stage: string; isDecoy: boolean };
  has: { corrections: boolean };
}

/** With more, each of the next arrivals would change the evidence of every server in the stage. */
export const SERVERS_NAMED = 1;

interface Reading {
  tools: ObservedTool[];
  mentioned: string[];
}

/** As JSON text, whose size is known. There is room for some 20,000 ordinary servers. */
const readings = new LRUCache<string, string>({ maxSize: 64_000_000, sizeCalculation: ({ length }) => length });

/** Reading a catalogue is a tenth of what an unchanged server's audit costs. */
function remembered(snapshot: Snapshot, read: () => Reading): Reading {
  const key = digestSnapshot(snapshot);
  const text = readings.get(key) ?? JSON.stringify(read());
  readings.set(key, text);
  return JSON.parse(text);
}

/** A candidate has the neighbours that it would have if it went live. */
export async function neighbourhoodOf(
  { serverId, server, has }: Placed,
  snapshot: Snapshot | null,
  observed?: Observed,
): Promise<Neighbourhood | undefined> {
  if (!snapshot) return undefined;
  const { stage, isDecoy } = server;
  const stored = has.corrections ? await correctionsOn(db(), serverId, snapshot) : [];
  const corrections = stored.map(({ tool, capabilities }) => ({ tool, capabilities }));
  if (!isDeployed(stage) || isDecoy) return { corrections, neighbours: null };

  const { catalogue } = snapshot;
  const index = stageIndex(db(), stage, serverId);
  const read = (): Reading => ({
    tools: classifyObserved(catalogue, observed, corrections),
    mentioned: namesMentionedIn(catalogue),
  });
  const { tools, mentioned } = observed || corrections.length > 0 ? read() : remembered(snapshot, read);
  const neighbours = await findNeighbours(catalogue, tools, index, SERVERS_NAMED, mentioned);
  return { corrections, neighbours };
}
