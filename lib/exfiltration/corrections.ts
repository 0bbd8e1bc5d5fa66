import type { Behaviour } from '@/lib/audit/model/behaviour';
import type { Capability, Correction } from '@/lib/audit/model/capability';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { boundedName } from '@/lib/audit/suites/bounded-name';
import { classifyObserved, type ObservedTool } from '@/lib/audit/suites/exfiltration/proven-legs';
import { hashEntry } from '@/lib/audit/snapshot/normalise';
import { byName, nameOf } from '@/lib/audit/snapshot/tools';
import type { CapabilityCorrection, Tx } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { digestOf } from '@/lib/platform/hash';

/** By tool. One digest covers every entry that bears the name. */
export function definitionDigests({ catalogue }: Snapshot): Map<string, string> {
  return new Map(
    [...byName(catalogue.tools)].map(([name, entries]) => [boundedName(name), digestOf(entries.map(hashEntry).sort())]),
  );
}

/** Those made on definitions that this snapshot still has, in name order. */
export async function correctionsOn(
  tx: Tx,
  serverId: string,
  snapshot: Snapshot,
): Promise<(Correction & Omit<CapabilityCorrection, 'capabilities'>)[]> {
  const stored = await tx.capabilityCorrection.findMany({ where: { serverId } });
  if (stored.length === 0) return [];
  const byDigest = new Map(stored.map((row) => [row.definitionDigest, row]));
  return [...definitionDigests(snapshot)].flatMap(([tool, digest]) => {
    const row = byDigest.get(digest);
    return row ? [{ ...row, tool, capabilities: row.capabilities as Capability[] }] : [];
  });
}

/** The corrected classification of the tools that an approval names, with the steps that the sandbox proved. */
export async function classifyAllowed(
  tx: Tx,
  serverId: string,
  snapshot: Snapshot,
  allowedTools: readonly string[],
  behaviour: Behaviour | null,
): Promise<ObservedTool[]> {
  const allowed = new Set(allowedTools);
  const tools = snapshot.catalogue.tools.filter((tool) => allowed.has(storable(nameOf(tool))));
  return classifyObserved({ tools }, behaviour, await correctionsOn(tx, serverId, snapshot));
}
