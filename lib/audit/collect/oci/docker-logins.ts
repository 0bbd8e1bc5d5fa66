import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { CollectError } from '../collect-error';
import { parseJson } from '../parse-json';
import { canonicalRegistry } from './reference';

export interface Login {
  /** `user:password` in base64. */
  basic?: string;
  /** An OAuth refresh token. */
  identityToken?: string;
}

const text = z.string().nullish();
const configSchema = z.object({
  auths: z.record(z.string(), z.object({ auth: text, username: text, password: text, identitytoken: text })).nullish(),
});

function decode(bytes: Buffer): string {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** What `docker login` or `podman login` saved for a registry. Credential helpers are not run. */
export async function loginFor(registry: string): Promise<Login | null> {
  const { REGISTRY_AUTH_FILE, DOCKER_CONFIG } = process.env;
  const file = REGISTRY_AUTH_FILE || path.join(DOCKER_CONFIG || path.join(homedir(), '.docker'), 'config.json');
  const saved = await readFile(file).then(decode, () => '');
  const config = parseJson(saved.trim() || '{}', configSchema);
  if (!config) {
    throw new CollectError('needs-credentials', `${file} is not a Docker configuration. Repair or remove it.`);
  }
  const hostOf = (key: string): string => canonicalRegistry(key.replace(/^https?:\/\/|\/.*$/g, ''));
  const [, entry] = Object.entries(config.auths ?? {}).find(([key]) => hostOf(key) === registry) ?? [];
  const { auth, username, password, identitytoken } = entry ?? {};
  const pair = auth ? Buffer.from(auth, 'base64') : username && password && Buffer.from(`${username}:${password}`);
  if (identitytoken) return { identityToken: identitytoken };
  return pair ? { basic: pair.toString('base64') } : null;
}
