import { db, Prisma } from '@/lib/platform/db';
import { chainHash } from './chain-hash';
import type { ProblemList } from './problem-list';

const PAGE = 2000;
/** How many events in a row can be told to be inserted. More are named as edited. */
const LOOK_BACK = 20;

/** SQL for a trail event whose payload is the one that was hashed. Null for one that has none. */
export const PAYLOAD_MATCHES = Prisma.sql`
  "payloadHash" = 'sha256:' || encode(sha256(convert_to(payload, 'UTF8')), 'hex')`;

export interface Position {
  seq: bigint;
  hash: string;
}

export interface StoredLink extends Position {
  milliseconds: string;
  type: string;
  serverId: string | null;
  actorId: string | null;
  actorName: string;
  payloadHash: string;
  payloadMatches: boolean | null;
}

export interface Ends {
  /** What the next event will be chained to. */
  head: Position | null;
  last: Position;
}

export const START: Position = { seq: 0n, hash: '' };

/** In one statement, so that a writer cannot come between the two. */
export async function readEnds(): Promise<Ends> {
  const rows = await db().$queryRaw<(Position & { isHead: boolean })[]>`
    (SELECT seq, hash, true AS "isHead" FROM "TrailHead" WHERE id = 1)
    UNION ALL (SELECT seq, hash, false FROM "TrailEvent" ORDER BY seq DESC LIMIT 1)`;
  return { head: rows.find(({ isHead }) => isHead) ?? null, last: rows.find(({ isHead }) => !isHead) ?? START };
}

/** Payloads stay in the database, so a page is small whatever they hold. */
function readPage(after: bigint | null, through: bigint): Promise<StoredLink[]> {
  return db().$queryRaw`
    SELECT seq, hash, (extract(epoch FROM at) * 1000)::text AS milliseconds, type, "serverId", "actorId", "actorName",
      "payloadHash", ${PAYLOAD_MATCHES} AS "payloadMatches"
    FROM "TrailEvent" WHERE seq <= ${through} ${after === null ? Prisma.empty : Prisma.sql`AND seq > ${after}`}
    ORDER BY seq LIMIT ${PAGE}`;
}

function hashAfter(previous: string, link: StoredLink, seq: bigint): string {
  const at = new Date(Number(link.milliseconds));
  return Number.isNaN(at.getTime()) ? 'no such time' : chainHash(previous, { ...link, seq, at });
}

/** Checks each link after `start`, adds what is wrong to `problems`, and yields the events a page at a time. */
export async function* walkChain(start: Position, ends: Ends, problems: ProblemList): AsyncGenerator<StoredLink[]> {
  const { head, last } = ends;
  const recent = [start];
  /** What the last event's hash should have been, so that an edit of that alone does not also blame the next. */
  let expected = start.hash;
  /** By how much insertions have raised the numbers. */
  let shift = 0n;

  function check(link: StoredLink): void {
    const { seq, hash } = link;
    if (seq < 1n || (head && seq - shift > head.seq)) return problems.add('inserted', seq);
    const previous = recent[0] ?? start;
    const computed = hashAfter(previous.hash, link, seq - shift);
    if (seq > previous.seq + 1n) problems.add('removed', previous.seq + 1n, seq - 1n);
    else if (computed !== hash && hashAfter(expected, link, seq - shift) !== hash) {
      const parent = recent.slice(1).find((one) => hashAfter(one.hash, link, one.seq + 1n - shift) === hash);
      if (parent) {
        problems.add('inserted', parent.seq + 1n, previous.seq);
        shift += previous.seq - parent.seq;
      } else problems.add('edited', seq);
    }
    if (link.payloadMatches === false) problems.add('edited', seq);
    expected = computed;
    if (recent.unshift(link) > LOOK_BACK + 1) recent.pop();
  }

  let page = await readPage(start.seq === 0n ? null : start.seq, last.seq);
  for (; page.length > 0; page = await readPage(page.at(-1)?.seq ?? last.seq, last.seq)) {
    page.forEach(check);
    yield page;
  }
  const reached = (recent[0] ?? start).seq;
  if (!head) problems.add('truncated', last.seq + 1n, last.seq + 1n, 'The record of its head is gone.');
  else if (head.seq > last.seq)
    problems.add('truncated', last.seq + 1n, head.seq, 'Its head says that there was more.');
  else if (head.seq > reached) problems.add('removed', reached + 1n, head.seq);
  else if (head.seq === last.seq && head.hash !== last.hash) problems.add('edited', last.seq);
}
