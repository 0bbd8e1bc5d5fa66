import type { Tx } from '@/lib/platform/db';
import { decrypt, derivedSecrets, encrypt } from '@/lib/platform/encryption';
import { messageOf } from '@/lib/platform/errors';
import { log } from '@/lib/platform/log';

const PURPOSES = ['exposed-values', 'held-payload'] as const;
type Purpose = (typeof PURPOSES)[number];

export const lastingContext = (purpose: string): string => `lasting-secret:${purpose}`;

/** From the oldest key, which made the hashes that were stored before these secrets were. */
const firstValueOf = (purpose: Purpose): string => derivedSecrets(purpose).reduce((_, older) => older);

export async function storeLastingSecrets(tx: Tx): Promise<void> {
  const data = PURPOSES.map((purpose) => ({
    purpose,
    ciphertext: encrypt(firstValueOf(purpose), lastingContext(purpose)),
  }));
  await tx.lastingSecret.createMany({ data, skipDuplicates: true });
}

/** The secret behind stored hashes or signatures, which cannot be made again: it outlasts every rotation. */
export async function lastingSecret(tx: Tx, purpose: Purpose): Promise<string> {
  const row = await tx.lastingSecret.findUnique({ where: { purpose } });
  if (!row) return storeLastingSecrets(tx).then(() => lastingSecret(tx, purpose));
  try {
    return decrypt(row.ciphertext, lastingContext(purpose)).toString();
  } catch (error) {
    // An installation that has lost its key must still run, so that its credentials can be entered again.
    log.error(`New ${purpose} hashes may not match stored ones. ${messageOf(error)}`);
    return firstValueOf(purpose);
  }
}
