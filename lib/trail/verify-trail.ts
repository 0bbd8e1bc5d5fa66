import { db } from '@/lib/platform/db';
import type { PublicKey } from '@/lib/platform/signature';
import { trustedKey } from '@/lib/platform/signing-key';
import { checkpointOf, isGenuine } from './checkpoint';
import { erasedByRetention } from './erasures';
import { keptCheckpoint, resumptions } from './kept-checkpoint';
import { ProblemList } from './problem-list';
import type { Checkpoint, Verification } from './schemas';
import { readEnds, START, walkChain } from './walk-chain';

const PAGE = 1000;

export interface Trust {
  /** Kept outside the installation. */
  checkpoints?: Checkpoint[];
  /** In place of the installation's own, so no encryption key is needed. */
  publicKey?: PublicKey;
}

interface Witness extends Checkpoint {
  name: string;
}

/** The database's checkpoints up to `lastId` and those from outside it, by the event that they cover. */
async function* inOrder(outside: Witness[], lastId: bigint): AsyncGenerator<Witness, undefined> {
  const waiting = outside.toSorted((a, b) => a.seq - b.seq);
  for (let after: { id: bigint; seq: bigint } | undefined; ;) {
    const rows = await db().trailCheckpoint.findMany({
      where: {
        id: { lte: lastId },
        ...(after && { seq: { gte: after.seq }, NOT: { seq: after.seq, id: { lte: after.id } } }),
      },
      orderBy: [{ seq: 'asc' }, { id: 'asc' }],
      take: PAGE,
    });
    for (const row of rows) {
      while (waiting[0] && waiting[0].seq < row.seq) yield* waiting.splice(0, 1);
      yield { ...checkpointOf(row), name: 'The checkpoint' };
    }
    after = rows[PAGE - 1];
    if (!after) break;
  }
  yield* waiting;
}

/** Reads the whole trail a page at a time, while others go on writing to it. It changes nothing. */
export async function verifyTrail({ checkpoints: given = [], publicKey }: Trust = {}): Promise<Verification> {
  // Checkpoints are read before the trail's end, so that none is newer than that.
  const lastId = (await db().trailCheckpoint.aggregate({ _max: { id: true } }))._max.id ?? 0n;
  const { publicKey: key, swap } = publicKey ? { publicKey, swap: null } : await trustedKey();
  const kept = await keptCheckpoint(key);
  const outside = given.map((checkpoint) => ({ ...checkpoint, name: 'The given checkpoint' }));
  if (kept) outside.push({ ...kept, name: 'The data folder’s checkpoint' });
  const ends = await readEnds();

  const problems = new ProblemList();
  if (swap) problems.listed.push({ kind: 'key', from: null, to: null, message: swap });
  const counts = { events: 0, checkpoints: 0, signedThrough: 0, erasedByRetention: 0 };
  const witnesses = inOrder(outside, lastId);
  let witness = (await witnesses.next()).value;
  /** Every checkpoint after a rewritten event differs too, and adds nothing. */
  let diverged = false;
  let furthest: Witness | undefined;

  async function compare(through: number, hashes: Map<number, string>): Promise<void> {
    for (; witness && witness.seq <= through; witness = (await witnesses.next()).value) {
      const { seq, hash, name, at } = witness;
      if (!isGenuine(witness, key)) {
        const isOutside = outside.includes(witness);
        problems.add('checkpoint', seq, seq, isOutside ? `${name} names the key ${witness.key}.` : '');
      } else if (hashes.get(seq) === hash) {
        counts.checkpoints++;
        counts.signedThrough = seq;
        diverged = false;
      } else if (seq > ends.last.seq) furthest = witness;
      else if (hashes.has(seq) && !diverged) {
        problems.add('rewritten', Math.min(counts.signedThrough + 1, seq), seq, `${name} of ${at} shows it.`);
        diverged = true;
      }
    }
  }

  await compare(0, new Map([[0, START.hash]]));
  for await (const page of walkChain(START, ends, problems)) {
    counts.events += page.length;
    const bare = page.filter(({ payloadMatches }) => payloadMatches === null).map(({ seq }) => seq);
    const excused = await erasedByRetention(bare, key);
    counts.erasedByRetention += excused.size;
    for (const seq of bare) if (!excused.has(seq)) problems.add('erased', seq);
    await compare(Number(page.at(-1)?.seq), new Map(page.map(({ seq, hash }) => [Number(seq), hash])));
  }
  await compare(Infinity, new Map());
  if (furthest && furthest.seq > (ends.head?.seq ?? 0n)) {
    problems.add('truncated', ends.last.seq + 1n, furthest.seq, `${furthest.name} of ${furthest.at} shows it.`);
  }

  const notes = (await resumptions(key)).map(({ seq, at }) => `An operator resumed signing at event ${seq}, on ${at}.`);
  if (outside.length === 0) {
    notes.push('There was no checkpoint from outside the database, so a removed or rewritten end would not show.');
  }
  const { listed, unlisted } = problems;
  return {
    ...{ intact: listed.length === 0, ...counts, key: key?.fingerprint ?? null },
    ...{ problems: listed, unlistedProblems: unlisted, notes },
  };
}
