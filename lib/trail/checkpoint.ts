import { AppError } from '@/lib/platform/errors';
import { canonicalJson } from '@/lib/platform/hash';
import { isSignedBy, type PublicKey } from '@/lib/platform/signature';
import type { Signer } from '@/lib/platform/signing-key';
import { checkpointSchema, type Checkpoint } from './schemas';

const PURPOSE = 'gatehouse-trail-checkpoint-1';

const textOf = ({ seq, hash, at, resumed, key }: Omit<Checkpoint, 'signature'>): string =>
  canonicalJson({ seq, hash, at, resumed, key });

export function signed({ sign, publicKey }: Signer, head: Omit<Checkpoint, 'key' | 'signature'>): Checkpoint {
  const body = { ...head, key: publicKey.fingerprint };
  return { ...body, signature: sign(PURPOSE, textOf(body)) };
}

export function isGenuine(checkpoint: Checkpoint, key: PublicKey | null): boolean {
  return key !== null && isSignedBy(key, PURPOSE, textOf(checkpoint), checkpoint.signature);
}

export function checkpointOf(row: Omit<Checkpoint, 'seq' | 'at'> & { seq: bigint; at: Date }): Checkpoint {
  const { hash, resumed, key, signature } = row;
  return { seq: Number(row.seq), hash, at: row.at.toJSON(), resumed, key, signature };
}

export function checkpointText(checkpoint: Checkpoint): string {
  return `${JSON.stringify(checkpoint, null, 2)}\n`;
}

/** Takes a checkpoint by itself, or within a stream's record or the API's reply. */
export function parseCheckpoint(text: string, origin: string): Checkpoint {
  try {
    const value = JSON.parse(text.trim());
    return checkpointSchema.parse(value.checkpoint ?? value);
  } catch {
    const advice = 'Give the JSON that "gatehouse trail checkpoint" printed, with no value changed.';
    throw new AppError('invalid', `${origin} is not a checkpoint. ${advice}`);
  }
}
