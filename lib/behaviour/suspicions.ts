import { nameOf } from '@/lib/audit/snapshot/tools';
import { readSnapshot } from '@/lib/inventory/snapshots';
import type { Tx } from '@/lib/platform/db';

const RECENT_SNAPSHOTS = 10;

/** The latest definition of each tool that the server's recent or approved snapshots had, and that it lists no more. */
export async function formerTools(tx: Tx, serverId: string, listed: unknown[]): Promise<unknown[]> {
  const newest = { select: { id: true }, orderBy: { createdAt: 'desc' }, take: RECENT_SNAPSHOTS } as const;
  const recent = await tx.snapshot.findMany({ where: { serverId }, ...newest });
  const approved = await tx.snapshot.findMany({ where: { serverId, approvals: { some: {} } }, ...newest });
  const names = new Set(listed.map(nameOf));
  const former: unknown[] = [];
  for (const id of new Set([...recent, ...approved].map((snapshot) => snapshot.id))) {
    for (const tool of (await readSnapshot(tx, id)).catalogue.tools) {
      if (!names.has(nameOf(tool))) former.push(tool);
      names.add(nameOf(tool));
    }
  }
  return former;
}

/** Across revisions, so that a candidate is tested hardest where the live one failed. */
export async function suspectTools(tx: Tx, serverId: string): Promise<string[]> {
  const findings = await tx.finding.findMany({
    where: { serverId, suite: 'runtime', status: { not: 'resolved' } },
    select: { tool: true },
    orderBy: [{ rank: 'asc' }, { tool: 'asc' }],
  });
  return [...new Set(findings.flatMap(({ tool }) => tool ?? []))];
}
