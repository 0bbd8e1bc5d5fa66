import { raiseAlert, resolveAlert } from '@/lib/alerts/raise-alert';
import { now } from '@/lib/platform/clock';
import { readDataFile, writeDataFile } from '@/lib/platform/data-file';
import { db, transaction } from '@/lib/platform/db';
import { AppError, isAppError } from '@/lib/platform/errors';
import { takeTurn } from '@/lib/platform/lock';
import type { PublicKey } from '@/lib/platform/signature';
import { signer, trustedKey, trustStoredKey, type Signer } from '@/lib/platform/signing-key';
import type { z } from 'zod';
import { isGenuine, signed } from './checkpoint';
import { CHECKPOINT_FILE, keepOutside, keptCheckpoint, latestCheckpoint } from './kept-checkpoint';
import { ProblemList } from './problem-list';
import type { Checkpoint, trailStandingSchema } from './schemas';
import { verifyTrail } from './verify-trail';
import { readEnds, START, walkChain, type Position } from './walk-chain';
import { doWork, type Author } from './work';

const ALERT = 'trail-checkpoint';

function refuse(problem: string): never {
  const advice = 'Run "gatehouse trail verify". After a restore, "gatehouse trail resume" goes on from here.';
  throw new AppError('conflict', `${problem} ${advice}`);
}

/** The last checkpoint, once it is known that the trail still holds what that and the data folder's say. */
async function standingCheckpoint(key: PublicKey | null): Promise<Checkpoint | null> {
  const kept = await keptCheckpoint(key);
  const latest = await latestCheckpoint();
  for (const checkpoint of [kept, latest].filter((one) => one !== null)) {
    const { seq, hash, at } = checkpoint;
    if (!isGenuine(checkpoint, key)) refuse(`The checkpoint at event ${seq} was not signed with this key.`);
    const event = seq === 0 ? START : await db().trailEvent.findUnique({ where: { seq }, select: { hash: true } });
    if (event?.hash !== hash) refuse(`Event ${seq}, signed on ${at}, is ${event ? 'not the same any more' : 'gone'}.`);
  }
  return kept && kept.seq > (latest?.seq ?? -1) ? kept : latest;
}

/** The head, once the chain is known to lead there from `last`. A signature must never vouch for damage. */
async function soundHead(last: Checkpoint | null): Promise<Position> {
  const ends = await readEnds();
  const problems = new ProblemList();
  const pages = walkChain(last ? { seq: BigInt(last.seq), hash: last.hash } : START, ends, problems);
  while (problems.listed.length === 0 && !(await pages.next()).done);
  return problems.listed[0] ? refuse(problems.listed[0].message) : ends.last;
}

async function store(key: Signer, { seq, hash }: Position, resumed: boolean): Promise<Checkpoint> {
  const checkpoint = await transaction(async (tx) => {
    await takeTurn(tx, 'checkpoints');
    const data = signed(key, { seq: Number(seq), hash, at: now().toISOString(), resumed });
    await tx.trailCheckpoint.create({ data });
    await resolveAlert({ tx }, ALERT);
    return data;
  });
  await keepOutside(checkpoint);
  return checkpoint;
}

export async function signCheckpoint(): Promise<Checkpoint> {
  const key = await signer();
  return store(key, await soundHead(await standingCheckpoint(key.publicKey)), false);
}

/** The chore: signs the head if it has moved, and alerts if it cannot. */
export async function keepCheckpoint(): Promise<void> {
  try {
    const key = await signer();
    const last = await standingCheckpoint(key.publicKey);
    const head = await soundHead(last);
    if (head.seq > (last?.seq ?? 0)) return void (await store(key, head, false));
    if (last) await keepOutside(last);
    await transaction((tx) => resolveAlert({ tx }, ALERT));
  } catch (error) {
    if (isAppError(error)) {
      const alert = { key: ALERT, title: 'The trail cannot be signed', detail: error.message, path: '/records' };
      await transaction((tx) => raiseAlert({ tx }, { ...alert, severity: 'critical' }));
    }
    throw error;
  }
}

/** Takes the trail as it stands, and says so in it. Damage within the database is still named afterwards. */
export async function resumeTrail(author: Author, reason: string): Promise<Checkpoint> {
  const found = await verifyTrail().then(
    (report) => report.problems,
    // A damaged file in the data folder is one of the things to go on from.
    (error: unknown) =>
      isAppError(error) && error.code === 'invalid'
        ? [{ kind: 'checkpoint', from: null, message: error.message }]
        : Promise.reject(error),
  );
  const problems = found.map(({ message }) => message);
  const lost = found.flatMap(({ kind, from }) => ((kind === 'truncated' || kind === 'rewritten') && from) || []);
  if (problems.length === 0) throw new AppError('conflict', 'The trail is intact, so there is nothing to resume.');
  const earlier = await readDataFile(CHECKPOINT_FILE);
  if (earlier !== null) await writeDataFile(`trail-checkpoint.${now().getTime()}.json`, earlier);
  await trustStoredKey();
  await doWork(author, async ({ tx, record }) => {
    // With a head that is missing or behind, no event could be added.
    await tx.$executeRaw`
      INSERT INTO "TrailHead" (id, seq, hash)
      SELECT 1, seq, hash FROM (SELECT seq, hash FROM "TrailEvent" UNION ALL SELECT 0, '') ends ORDER BY seq DESC LIMIT 1
      ON CONFLICT (id) DO UPDATE SET seq = excluded.seq, hash = excluded.hash WHERE excluded.seq > "TrailHead".seq`;
    if (lost.length > 0) {
      // Other events have those numbers now, and a stream that is past them would skip these.
      const seq = Math.min(...lost) - 1;
      await tx.streamCursor.updateMany({ where: { source: 'trail', seq: { gt: seq } }, data: { seq } });
    }
    record('trail.resumed', null, { reason, problems });
  });
  return store(await signer(), (await readEnds()).last, true);
}

export async function trailStanding(): Promise<z.output<typeof trailStandingSchema>> {
  const standing = { checkpoint: await latestCheckpoint(), events: Number((await readEnds()).last.seq) };
  let publicKey = null;
  try {
    const { publicKey: key, swap } = await trustedKey();
    publicKey = key && { pem: key.pem, fingerprint: key.fingerprint };
    if (swap) refuse(swap);
    const last = await standingCheckpoint(key);
    // Without a checkpoint this would read the whole trail.
    if (last) await soundHead(last);
    return { ...standing, publicKey, problem: null };
  } catch (error) {
    if (!isAppError(error)) throw error;
    return { ...standing, publicKey, problem: error.message };
  }
}
