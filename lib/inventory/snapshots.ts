import type { Snapshot } from '@/lib/audit/model/snapshot';
import { sameSnapshot } from '@/lib/audit/snapshot/same-snapshot';
import { after, DAY, now } from '@/lib/platform/clock';
import type { Tx } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { digestOf } from '@/lib/platform/hash';
import { pack, unpack } from '@/lib/platform/packed';

/** Bounds what a server that changes on every call can make Gatehouse store. */
export const MAX_SNAPSHOTS_A_DAY = 100;
const SEARCHED_NAME_CHARS = 200;

export async function readSnapshot(tx: Tx, id: string): Promise<Snapshot> {
  return unpack((await tx.snapshot.findUniqueOrThrow({ where: { id }, select: { body: true } })).body);
}

export function contentDigestOf({ digest, listing }: Snapshot): string {
  return digestOf({ digest, listing });
}

/** A line each, for search. */
export function toolNamesOf({ tools }: Snapshot): string {
  const names = tools.map(({ name }) => storable(name.slice(0, SEARCHED_NAME_CHARS)).replaceAll('\n', ' '));
  return [...new Set(names)].join('\n');
}

/** The id of this snapshot, stored once per server; null when the server has used up its day's allowance. */
export async function storeSnapshot(tx: Tx, serverId: string, snapshot: Snapshot): Promise<string | null> {
  const { digest, parts, catalogue } = snapshot;
  const contentDigest = contentDigestOf(snapshot);
  const select = { id: true };
  const stored = await tx.snapshot.findUnique({
    where: { serverId_contentDigest: { serverId, contentDigest } },
    select,
  });
  if (stored) return stored.id;

  const recent = await tx.snapshot.count({ where: { serverId, createdAt: { gt: after(now(), -DAY) } } });
  if (recent >= MAX_SNAPSHOTS_A_DAY) return null;
  const toolCount = catalogue.tools.length;
  const data = { serverId, digest, contentDigest, parts, toolCount, body: pack(snapshot), createdAt: now() };
  return (await tx.snapshot.create({ data: { ...data, toolNames: toolNamesOf(snapshot) }, select })).id;
}

export function partsOf(head: { parts: unknown }): Snapshot['parts'] {
  return head.parts as Snapshot['parts'];
}

/** Whether a revision was last seen to differ from what was approved. */
export function differs(seen: { parts: unknown } | null, approved: { parts: unknown } | undefined): boolean {
  return Boolean(seen && approved && !sameSnapshot({ parts: partsOf(seen) }, { parts: partsOf(approved) }));
}
