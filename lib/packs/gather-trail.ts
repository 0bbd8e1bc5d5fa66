import { counted } from '@/lib/audit/text/shorten';
import { db } from '@/lib/platform/db';
import { trustedKey } from '@/lib/platform/signing-key';
import { erasedByRetention } from '@/lib/trail/erasures';
import type { Caveat, PackEvent } from './contents';
import type { FoundDecision } from './find-decision';

const MAX_EVENTS = 20_000;

async function erasureCaveats(blank: bigint[]): Promise<Caveat[]> {
  if (blank.length === 0) return [];
  const excused = (await erasedByRetention(blank, (await trustedKey()).publicKey)).size;
  const unexplained = blank.length - excused;
  return [
    excused > 0 && `Retention has erased the details of ${counted(excused, 'event')}. Who did what, and when, remains.`,
    unexplained > 0 &&
      `The details of ${counted(unexplained, 'event')} are gone, and not by retention. Run "gatehouse trail verify".`,
  ].flatMap((text) => (text ? { part: 'trail', kind: 'erased', text } : []));
}

/** The server's own events, oldest first, up to the decision's. */
export async function gatherTrail(
  { subject, event }: FoundDecision,
  most = MAX_EVENTS,
): Promise<{ trail: PackEvent[]; caveats: Caveat[] }> {
  const upTo = event ? { seq: { lte: event.seq } } : { at: { lte: subject.createdAt } };
  const where = { serverId: subject.serverId, ...upTo };
  const [newestFirst, total] = await Promise.all([
    db().trailEvent.findMany({ where, orderBy: { seq: 'desc' }, take: most }),
    db().trailEvent.count({ where }),
  ]);
  const events = newestFirst.toReversed();
  const before = await db().$queryRaw<{ seq: bigint; hash: string }[]>`
    SELECT seq, hash FROM "TrailEvent" WHERE seq = ANY(${events.map(({ seq }) => seq - 1n)}::bigint[])`;
  const hashes = new Map(before.map(({ seq, hash }) => [seq, hash]));

  const caveats = await erasureCaveats(events.filter(({ payload }) => payload === null).map(({ seq }) => seq));
  if (total > events.length) {
    const text = `Only the last ${events.length} of the server’s ${total} events are included.`;
    caveats.push({ part: 'trail', kind: 'shortened', text });
  }
  const trail = events.map(({ seq, at, payload, hash, ...event }) => ({
    ...{ seq: Number(seq), at: at.toISOString(), ...event },
    ...{ payload: payload === null ? null : JSON.parse(payload), previousHash: hashes.get(seq - 1n) ?? '', hash },
  }));
  return { trail, caveats };
}
