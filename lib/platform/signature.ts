import { createPublicKey, verify, type KeyObject } from 'node:crypto';
import { AppError } from './errors';
import { sha256 } from './hash';

/** Encryption keeps a forged key out. The data folder's copy shows a key that was deleted so that a new one would be made. */
export const PUBLIC_KEY_FILE = 'signing-key.pub';

export interface PublicKey {
  pem: string;
  /** The SHA-256 of its DER form. */
  fingerprint: string;
  key: KeyObject;
}

/** A stored format. The purpose is signed too, so that a signature for one thing is void for every other. */
export function signedBytes(purpose: string, text: string): Buffer {
  return Buffer.from(`${purpose}\n${text}`);
}

export function publicKeyOf(source: KeyObject | string): PublicKey {
  const key = createPublicKey(source);
  const pem = key.export({ type: 'spki', format: 'pem' }).toString();
  return { key, pem, fingerprint: sha256(key.export({ type: 'spki', format: 'der' })) };
}

/** `origin` names where the text is from, for the error. */
export function parsePublicKey(pem: string, origin: string): PublicKey {
  try {
    const parsed = publicKeyOf(pem.trim());
    if (parsed.key.asymmetricKeyType === 'ed25519') return parsed;
  } catch {
    // Refused below, like a key of another kind.
  }
  throw new AppError(
    'invalid',
    `${origin} is not an Ed25519 public key in PEM form. The Records page and each History tab have the key.`,
  );
}

export function isSignedBy({ key }: PublicKey, purpose: string, text: string, signature: string): boolean {
  return verify(null, signedBytes(purpose, text), key, Buffer.from(signature, 'base64'));
}
