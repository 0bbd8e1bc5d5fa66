import type { Matrix } from '@/lib/audit/model/matrix';
import { isObserved } from '@/lib/audit/model/unobserved';
import { storeEvidence } from '@/lib/evidence/store-evidence';
import type { LoadedRevision } from '@/lib/inventory/load-server';
import { DAY, now } from '@/lib/platform/clock';
import { digestOf } from '@/lib/platform/hash';
import { pack } from '@/lib/platform/packed';
import { currentPolicy } from '@/lib/policy/current-policy';
import type { Work } from '@/lib/trail/work';
import type { Probed } from './probe-revision';
import { accessSummaryOf, summarise, type AccessSummary } from './summary';

interface RunFacts {
  runId: string;
  snapshotDigest: string | null;
}

/** Keeps a matrix when it differs from the last, or when that is halfway to going stale. */
async function keepMatrix(
  work: Work,
  revision: LoadedRevision,
  { runId, snapshotDigest }: RunFacts,
  matrix: Matrix,
): Promise<AccessSummary['kept']> {
  const digest = digestOf([snapshotDigest, matrix]);
  const kept = accessSummaryOf(revision)?.kept;
  if (kept?.digest === digest) {
    const { evidenceFreshDays } = (await currentPolicy(work.tx)).policy;
    if (now().getTime() - Date.parse(kept.keptAt) < (evidenceFreshDays * DAY) / 2) return kept;
  }
  const description = {
    ...{ serverId: revision.serverId, kind: 'run', status: 'accepted', snapshotDigest },
    title: `Authorization matrix of revision ${revision.number}`,
    filename: `matrix-${runId}.json`,
  };
  const body = JSON.stringify({ target: revision.target, snapshotDigest, ...matrix }, null, 2);
  const { id, createdAt } = await storeEvidence(work, description, Buffer.from(body));
  return { digest, id, keptAt: createdAt.toISOString() };
}

function summaryText(
  access: Probed['access'],
  digest: string,
  snapshotDigest: string | null,
  kept: AccessSummary['kept'],
): string {
  return JSON.stringify({ digest, snapshotDigest, ...summarise(access), kept } satisfies AccessSummary);
}

/** Whether `recordAccess` would store nothing. A matrix never stands, as its evidence ages. */
export function accessStands(
  revision: { accessSummary: string | null },
  snapshotDigest: string,
  { access, problem, refusedHeaders }: Probed,
): boolean {
  if (problem || refusedHeaders.length > 0 || isObserved(access.matrix)) return false;
  const kept = accessSummaryOf(revision)?.kept ?? null;
  return summaryText(access, digestOf(access), snapshotDigest, kept) === revision.accessSummary;
}

/** Stores what the probes saw, and gives the revision's `accessSummary`. An unchanged run writes nothing. */
export async function recordAccess(
  work: Work,
  revision: LoadedRevision,
  run: RunFacts,
  { access, refusedHeaders }: Probed,
): Promise<string> {
  const revisionId = revision.id;
  const earlier = accessSummaryOf(revision);
  const digest = digestOf(access);
  if (digest !== earlier?.digest) {
    const body = pack(access);
    const upsert = { where: { revisionId }, create: { revisionId, body }, update: { body } };
    await work.tx.accessProbe.upsert({ ...upsert, select: { revisionId: true } });
  }
  if (refusedHeaders.length > 0 && earlier?.snapshotDigest) {
    work.record('credential.lapsed', revision.serverId, { revision: revision.number, names: refusedHeaders });
  }
  const { matrix } = access;
  const kept = isObserved(matrix) ? await keepMatrix(work, revision, run, matrix) : (earlier?.kept ?? null);
  return summaryText(access, digest, run.snapshotDigest, kept);
}
