import { randomUUID } from 'node:crypto';
import { partsOf } from '@/lib/inventory/snapshots';
import { isoOrNull, now } from '@/lib/platform/clock';
import type { Evidence, Prisma } from '@/lib/platform/db';
import { decrypt, encrypt } from '@/lib/platform/encryption';
import { AppError } from '@/lib/platform/errors';
import { sha256 } from '@/lib/platform/hash';
import type { Work } from '@/lib/trail/work';
import type { EvidenceView } from './schemas';

type Description = Omit<
  Prisma.EvidenceUncheckedCreateInput,
  'id' | 'size' | 'hash' | 'ciphertext' | 'addedByName' | 'createdAt'
>;
export type EvidenceHead = Omit<Evidence, 'ciphertext'>;

export const evidenceContext = (id: string): string => `evidence:${id}`;

export async function storeEvidence(work: Work, description: Description, bytes: Uint8Array): Promise<EvidenceHead> {
  const id = randomUUID();
  return work.tx.evidence.create({
    data: {
      ...description,
      id,
      size: bytes.length,
      hash: sha256(bytes),
      ciphertext: encrypt(bytes, evidenceContext(id)),
      addedById: work.author.id,
      addedByName: work.author.name,
      createdAt: now(),
    },
    omit: { ciphertext: true },
  });
}

/** What a person supplies. It binds to the snapshot of the day, if there is one, and waits for a reviewer. */
export async function storeForReview(
  work: Work,
  snapshot: { digest: string; parts: unknown } | null,
  description: Omit<Description, 'status' | 'snapshotDigest' | 'artifactPart'>,
  bytes: Uint8Array,
): Promise<EvidenceHead> {
  const binding = { snapshotDigest: snapshot?.digest, artifactPart: snapshot && partsOf(snapshot).artifact };
  const evidence = await storeEvidence(work, { ...description, ...binding, status: 'pending' }, bytes);
  const { id, serverId, title, hash } = evidence;
  work.record('evidence.added', serverId, { evidenceId: id, title, hash });
  return evidence;
}

export function removedByRetention(at: Date | null): AppError {
  const when = at ? ` on ${at.toISOString().slice(0, 10)}` : '';
  return new AppError('gone', `This evidence was removed by retention${when}. Its title, hash and review remain.`);
}

export function openEvidence({ id, ciphertext, removedAt }: Evidence): Buffer {
  if (!ciphertext) throw removedByRetention(removedAt);
  return decrypt(ciphertext, evidenceContext(id));
}

export function evidenceView({
  serverId,
  artifactPart,
  reviewedById,
  createdAt,
  reviewedAt,
  removedAt,
  ...head
}: EvidenceHead): EvidenceView {
  return {
    ...head,
    createdAt: createdAt.toISOString(),
    reviewedAt: isoOrNull(reviewedAt),
    removedAt: isoOrNull(removedAt),
  } as EvidenceView;
}
