import { db, type Tx } from '@/lib/platform/db';
import { isSignedBy, type PublicKey } from '@/lib/platform/signature';
import type { Signer } from '@/lib/platform/signing-key';

const PURPOSE = 'gatehouse-trail-erasure-1';

type Range = [first: number, last: number];

/** The hash ties it to this chain: after a restore, other events get the same numbers. */
const textOf = (ranges: string, lastHash: string): string => `${ranges}\n${lastHash}`;

/** Erases the payloads of events, given in order. Anyone can write a trail event, so only a signature excuses this. */
export async function erasePayloads(tx: Tx, { sign }: Signer, events: { seq: bigint; hash: string }[]): Promise<void> {
  const [first, last] = [events[0], events.at(-1)];
  if (!first || !last) return;
  const spans: Range[] = [];
  for (const seq of events.map((event) => Number(event.seq))) {
    const open = spans.at(-1);
    if (open?.[1] === seq - 1) open[1] = seq;
    else spans.push([seq, seq]);
  }
  const ranges = JSON.stringify(spans);
  const signature = sign(PURPOSE, textOf(ranges, last.hash));
  await tx.trailErasure.create({ data: { firstSeq: first.seq, lastSeq: last.seq, ranges, signature } });
  await tx.$executeRaw`UPDATE "TrailEvent" SET payload = NULL WHERE seq = ANY(${events.map(({ seq }) => seq)})`;
}

/** Those of these events, given in order, whose payloads retention erased. */
export async function erasedByRetention(seqs: bigint[], key: PublicKey | null): Promise<Set<bigint>> {
  if (seqs.length === 0 || !key) return new Set();
  const rows = await db().$queryRaw<{ ranges: string; signature: string; hash: string }[]>`
    SELECT ranges, signature, hash FROM "TrailErasure" JOIN "TrailEvent" ON seq = "lastSeq"
    WHERE "lastSeq" >= ${seqs[0]} AND "firstSeq" <= ${seqs.at(-1)}`;
  const spans = rows
    .filter(({ ranges, hash, signature }) => isSignedBy(key, PURPOSE, textOf(ranges, hash), signature))
    .flatMap(({ ranges }) => JSON.parse(ranges) as Range[]);
  return new Set(seqs.filter((seq) => spans.some(([first, last]) => first <= seq && seq <= last)));
}
