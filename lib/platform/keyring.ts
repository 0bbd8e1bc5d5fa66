import { createHash, hkdfSync } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { config, configuredKey, configuredPreviousKeys, MIN_KEY_LENGTH } from './config';
import { dataPath } from './data-file';
import { AppError } from './errors';
import { newSecret, readOrCreateSecret, replaceSecretFile } from './secret-file';

export const KEY_FILE = 'encryption.key';
export const PREVIOUS_KEYS_FILE = 'encryption.previous-keys';
export const KEY_ID_BYTES = 8;

/** The key that encrypts, then those that only decrypt, newest first. */
export type Keyring = [current: string, ...previous: string[]];

const readings = new Map<string, { version: string; keys: Keyring }>();

function versionOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ino}:${stats.ctimeMs}:${stats.size}`;
}

/** Looks at the files on each use, so that a running process follows a rotation at once. */
function keysInFolder(): Keyring {
  const [path, previousPath] = [dataPath(KEY_FILE), dataPath(PREVIOUS_KEYS_FILE)];
  const [own, known] = [versionOf(path), readings.get(path)];
  const version = `${own} ${versionOf(previousPath)}`;
  // A file that vanishes under a running process is no reason to make a new key.
  if (known && (!own || known.version === version)) return known.keys;

  // The reverse of the order in which they are written, so that no key is missed between the two.
  const key = readOrCreateSecret(path);
  const previous = versionOf(previousPath) ? readFileSync(previousPath, 'utf8').split('\n') : [];
  if (key.length < MIN_KEY_LENGTH) {
    throw new AppError('unavailable', `The key in ${path} is damaged. Restore it from your backup.`);
  }
  const keys: Keyring = [key, ...previous.map((line) => line.trim()).filter(Boolean)];
  readings.set(path, { version, keys });
  return keys;
}

export function keyring(): Keyring {
  const configured = configuredKey();
  const [current, ...inFolder] = configured ? [configured] : keysInFolder();
  return [current, ...new Set([...inFolder, ...configuredPreviousKeys()].filter((key) => key !== current))];
}

export function derive(key: string, purpose: string, bytes: number): Buffer {
  return Buffer.from(hkdfSync('sha256', key, 'gatehouse', purpose, bytes));
}

/** Names a key without revealing it. */
export function idOfKey(key: string): string {
  return derive(key, 'key-id', KEY_ID_BYTES).toString('hex');
}

/** Gives the data folder a new key. The old one is put by first, so a crash at any point loses neither. */
export function renewKeyFile(): void {
  replaceSecretFile(dataPath(PREVIOUS_KEYS_FILE), [...new Set(keysInFolder())].join('\n'));
  replaceSecretFile(dataPath(KEY_FILE), newSecret());
}

export const KEY_SOURCE_PREFIX = 'gatehouse key ';

/** The same for all processes that are sure to encrypt with the same key. It names their database connections. */
export function keySource(): string {
  const configured = configuredKey();
  if (configured) return `${KEY_SOURCE_PREFIX}${idOfKey(configured)}`;
  const folder = createHash('sha256').update(`${hostname()}:${config().dataDir}`).digest('hex').slice(0, 8);
  // PostgreSQL keeps 63 plain characters of a connection's name.
  return `${KEY_SOURCE_PREFIX}in folder ${folder} on ${hostname().replace(/[^\w.-]/g, '')}`.slice(0, 63);
}
