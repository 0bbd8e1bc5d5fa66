import { createPrivateKey, generateKeyPairSync, sign, type KeyObject } from 'node:crypto';
import { now } from './clock';
import { dataPath, readDataFile, writeDataFile } from './data-file';
import { db } from './db';
import { decrypt, encrypt } from './encryption';
import { AppError, messageOf } from './errors';
import { parsePublicKey, PUBLIC_KEY_FILE, publicKeyOf, signedBytes, type PublicKey } from './signature';

export const SIGNING_KEY_CONTEXT = 'signing-key';

export interface Signer {
  publicKey: PublicKey;
  /** In base64. `isSignedBy` checks it. */
  sign(purpose: string, text: string): string;
}

async function storedKey(): Promise<KeyObject | null> {
  const row = await db().signingKey.findUnique({ where: { id: 1 } });
  try {
    return row && createPrivateKey(decrypt(row.ciphertext, SIGNING_KEY_CONTEXT));
  } catch (error) {
    const advice = 'If the encryption key is right, the signing key was replaced in the database.';
    throw new AppError('unavailable', `The signing key cannot be read. ${messageOf(error)} ${advice}`);
  }
}

/** Of processes that race, one wins and all get its key. */
async function createKey(): Promise<KeyObject> {
  const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  const data = { id: 1, ciphertext: encrypt(pem, SIGNING_KEY_CONTEXT), createdAt: now() };
  await db().signingKey.createMany({ data, skipDuplicates: true });
  return (await storedKey()) ?? createKey();
}

async function readKeys(): Promise<{ pinned: PublicKey | null; stored: KeyObject | null; swap: string | null }> {
  // The file first: it is written last, so a key that is just being made does not look deleted.
  const text = await readDataFile(PUBLIC_KEY_FILE);
  const pinned = text === null ? null : parsePublicKey(text, dataPath(PUBLIC_KEY_FILE));
  const stored = await storedKey();
  const swapped = pinned && (!stored || publicKeyOf(stored).fingerprint !== pinned.fingerprint);
  const swap = `The database has ${stored ? 'another' : 'no'} signing key, but the data folder knows of ${pinned?.fingerprint}.`;
  return { pinned, stored, swap: swapped ? swap : null };
}

/** The key to verify with, if there is one yet, and whether the database still holds it. It writes nothing. */
export async function trustedKey(): Promise<{ publicKey: PublicKey | null; swap: string | null }> {
  const { pinned, stored, swap } = await readKeys();
  return { publicKey: pinned ?? (stored && publicKeyOf(stored)), swap };
}

/** The installation's key, made on first use. */
export async function signer(): Promise<Signer> {
  const { pinned, stored, swap } = await readKeys();
  if (swap) throw new AppError('conflict', `${swap} Run "gatehouse trail verify".`);
  const key = stored ?? (await createKey());
  const publicKey = publicKeyOf(key);
  if (!pinned) await writeDataFile(PUBLIC_KEY_FILE, publicKey.pem);
  return { publicKey, sign: (purpose, text) => sign(null, signedBytes(purpose, text), key).toString('base64') };
}

/** On an operator's word: trusts the database's key, or a new one if it has none. */
export async function trustStoredKey(): Promise<void> {
  await writeDataFile(PUBLIC_KEY_FILE, publicKeyOf((await storedKey()) ?? (await createKey())).pem);
}
