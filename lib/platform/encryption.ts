import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { AppError } from './errors';
import { derive, idOfKey, KEY_FILE, KEY_ID_BYTES, keyring } from './keyring';

// Stored layout: version (1 byte), key id (8), nonce (12), ciphertext, tag (16).
const VERSION = 1;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const NONCE_START = 1 + KEY_ID_BYTES;
const HEADER_BYTES = NONCE_START + NONCE_BYTES;

/** Names the key in use without revealing it. */
export function keyId(): string {
  return idOfKey(keyring()[0]);
}

/** SQL for the id of the key that a column's value is encrypted with. */
export function keyIdInSql(column: string): string {
  return `encode(substring("${column.replaceAll('"', '""')}" from 2 for ${KEY_ID_BYTES}), 'hex')`;
}

/** A secret for one purpose from each key, the current one first. For what is stored, use `lastingSecret`. */
export function derivedSecrets(purpose: string): string[] {
  return keyring().map((key) => derive(key, `secret:${purpose}`, 32).toString('base64url'));
}

/** `context` names the value's place, such as its table and row: moved elsewhere, it will not decrypt. */
export function encrypt(plain: Uint8Array | string, context: string): Uint8Array<ArrayBuffer> {
  const [key] = keyring();
  const nonce = randomBytes(NONCE_BYTES);
  const header = Buffer.concat([Buffer.of(VERSION), Buffer.from(idOfKey(key), 'hex'), nonce]);
  const cipher = createCipheriv('aes-256-gcm', derive(key, 'encryption', 32), nonce);
  cipher.setAAD(Buffer.concat([header, Buffer.from(context)]));
  return new Uint8Array(Buffer.concat([header, cipher.update(plain), cipher.final(), cipher.getAuthTag()]));
}

export function decrypt(sealed: Uint8Array, context: string): Buffer {
  const damaged = (): AppError =>
    new AppError('unavailable', `The encrypted value for ${context} is damaged or belongs to another record.`);
  if (sealed.length < HEADER_BYTES + TAG_BYTES || sealed[0] !== VERSION) throw damaged();

  const header = Buffer.from(sealed.subarray(0, HEADER_BYTES));
  const sealedWith = header.toString('hex', 1, NONCE_START);
  const key = keyring().find((one) => idOfKey(one) === sealedWith);
  if (!key) {
    throw new AppError(
      'unavailable',
      `This value was encrypted with key ${sealedWith}, but Gatehouse is running with key ${keyId()}. ` +
        `Restore ${KEY_FILE} in the data folder, set GATEHOUSE_KEY to the original key, or add that to GATEHOUSE_PREVIOUS_KEYS.`,
    );
  }

  const decipher = createDecipheriv('aes-256-gcm', derive(key, 'encryption', 32), header.subarray(NONCE_START));
  decipher.setAAD(Buffer.concat([header, Buffer.from(context)]));
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  try {
    return Buffer.concat([decipher.update(sealed.subarray(HEADER_BYTES, -TAG_BYTES)), decipher.final()]);
  } catch {
    throw damaged();
  }
}
