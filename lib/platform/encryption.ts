import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { config, configuredKey } from './config';
import { AppError } from './errors';
import { readOrCreateSecret } from './secret-file';

// Stored layout: version (1 byte), key id (8), nonce (12), ciphertext, tag (16).
const VERSION = 1;
const KEY_ID_BYTES = 8;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const NONCE_START = 1 + KEY_ID_BYTES;
const HEADER_BYTES = NONCE_START + NONCE_BYTES;

export const KEY_FILE = 'encryption.key';

const keysByFile = new Map<string, string>();

function masterKey(): string {
  const configured = configuredKey();
  if (configured) return configured;
  const path = join(/* turbopackIgnore: true */ config().dataDir, KEY_FILE);
  const key = keysByFile.get(path) ?? readOrCreateSecret(path);
  if (key.length < 32) throw new AppError('unavailable', `The key in ${path} is damaged. Restore it from your backup.`);
  keysByFile.set(path, key);
  return key;
}

function derive(purpose: string, bytes: number): Buffer {
  return Buffer.from(hkdfSync('sha256', masterKey(), 'gatehouse', purpose, bytes));
}

/** Names the key in use without revealing it. */
export function keyId(): string {
  return derive('key-id', KEY_ID_BYTES).toString('hex');
}

/** A stable secret for one purpose, such as signing sessions. */
export function derivedSecret(purpose: string): string {
  return derive(`secret:${purpose}`, 32).toString('base64url');
}

/** `context` names the value's place, such as its table and row: moved elsewhere, it will not decrypt. */
export function encrypt(plain: Uint8Array | string, context: string): Uint8Array<ArrayBuffer> {
  const nonce = randomBytes(NONCE_BYTES);
  const header = Buffer.concat([Buffer.of(VERSION), Buffer.from(keyId(), 'hex'), nonce]);
  const cipher = createCipheriv('aes-256-gcm', derive('encryption', 32), nonce);
  cipher.setAAD(Buffer.concat([header, Buffer.from(context)]));
  return new Uint8Array(Buffer.concat([header, cipher.update(plain), cipher.final(), cipher.getAuthTag()]));
}

export function decrypt(sealed: Uint8Array, context: string): Buffer {
  const damaged = (): AppError =>
    new AppError('unavailable', `The encrypted value for ${context} is damaged or belongs to another record.`);
  if (sealed.length < HEADER_BYTES + TAG_BYTES || sealed[0] !== VERSION) throw damaged();

  const header = Buffer.from(sealed.subarray(0, HEADER_BYTES));
  const sealedWith = header.toString('hex', 1, NONCE_START);
  if (sealedWith !== keyId()) {
    throw new AppError(
      'unavailable',
      `This value was encrypted with key ${sealedWith}, but Gatehouse is running with key ${keyId()}. ` +
        `Restore ${KEY_FILE} in the data folder, or set GATEHOUSE_KEY to the original key.`,
    );
  }

  const decipher = createDecipheriv('aes-256-gcm', derive('encryption', 32), header.subarray(NONCE_START));
  decipher.setAAD(Buffer.concat([header, Buffer.from(context)]));
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  try {
    return Buffer.concat([decipher.update(sealed.subarray(HEADER_BYTES, -TAG_BYTES)), decipher.final()]);
  } catch {
    throw damaged();
  }
}
