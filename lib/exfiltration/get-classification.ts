import { judgeRefusal } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { type Capability, type ClassifiedTool, toolsThatCan } from '@/lib/audit/model/capability';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { nameOf } from '@/lib/audit/snapshot/tools';
import { boundedName } from '@/lib/audit/suites/bounded-name';
import { classifyTools } from '@/lib/audit/suites/exfiltration/classify/classify-tools';
import type { OutcomeQuestion } from '@/lib/inventory/worksheet';
import { db } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { unpack } from '@/lib/platform/packed';
import { correctionsOn } from './corrections';
import type { Classification } from './schemas';

const ANSWERED_BY: Record<OutcomeQuestion, Capability[]> = {
  exposesData: ['private-data'],
  actsIrreversibly: ['irreversible', 'executes'],
  reachesAddresses: ['sends-outward', 'executes'],
  steerable: ['untrusted-content'],
};

/** Capabilities come from the server's own words, so they can suggest a yes but never a no. */
function suggestOutcomes(tools: ClassifiedTool[]): Classification['suggestedOutcomes'] {
  return Object.fromEntries(
    Object.entries(ANSWERED_BY)
      .filter(([, capabilities]) => capabilities.some((one) => toolsThatCan(tools, one).length > 0))
      .map(([question]) => [question, true]),
  );
}

export async function getClassification(actor: Actor, snapshotId: string): Promise<Classification> {
  const stored = await db().snapshot.findUnique({ where: { id: snapshotId }, include: { server: true } });
  const { body, server } = found(stored, 'snapshot');
  const snapshot = unpack<Snapshot>(body);
  const corrections = await correctionsOn(db(), server.id, snapshot);
  const classified = classifyTools(snapshot.catalogue, corrections);
  const capabilitiesOf = new Map(classified.map(({ tool, capabilities }) => [tool, capabilities]));
  const correctionOf = new Map(
    corrections.map(({ tool, reason, reviewerName, createdAt }) => [
      tool,
      { reason, reviewerName, createdAt: createdAt.toISOString() },
    ]),
  );
  return {
    snapshotId,
    tools: snapshot.catalogue.tools
      .map((definition) => boundedName(nameOf(definition)))
      .map((tool) => ({
        tool,
        capabilities: capabilitiesOf.get(tool) ?? [],
        correction: correctionOf.get(tool) ?? null,
      })),
    suggestedOutcomes: suggestOutcomes(classified),
    correctionRefusal: await judgeRefusal(db(), actor, 'stages:decide', server),
  };
}
