import type { Observed } from '@/lib/audit/model/behaviour';
import type { Neighbourhood } from '@/lib/audit/model/neighbourhood';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { findNeighbours } from '@/lib/audit/suites/exfiltration/neighbours/find-neighbours';
import { classifyObserved } from '@/lib/audit/suites/exfiltration/proven-legs';
import { correctionsOn } from '@/lib/exfiltration/corrections';
import { stageIndex } from '@/lib/exfiltration/stage-index';
import { isDeployed } from '@/lib/inventory/stages';
import { db } from '@/lib/platform/db';

interface Placed {
  serverId: string;
  server: { stage: string; isDecoy: boolean };
  has: { corrections: boolean };
}

/** With more, each of the next arrivals would change the evidence of every server in the stage. */
const SERVERS_NAMED = 1;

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
  const tools = classifyObserved(catalogue, observed, corrections);
  const neighbours = await findNeighbours(catalogue, tools, index, SERVERS_NAMED);
  return { corrections, neighbours };
}
