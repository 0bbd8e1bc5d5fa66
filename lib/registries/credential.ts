import { AUTH_SCHEME } from '@/lib/audit/import/secrets/stand-ins';
import type { Registry } from '@/lib/platform/db';
import { decrypt, encrypt } from '@/lib/platform/encryption';

/** The origin is sealed in with the value, so editing the row cannot send it elsewhere. */
export interface RegistryCredential {
  origin: string;
  headers: { authorization: string };
}

export const registryContext = (id: string): string => `registry:${id}`;

export function credentialFor(url: string, typed: string): RegistryCredential {
  const authorization = AUTH_SCHEME.test(typed) ? typed : `Bearer ${typed}`;
  return { origin: new URL(url).origin, headers: { authorization } };
}

export function sealCredential(id: string, url: string, typed: string | null): Uint8Array<ArrayBuffer> | null {
  return typed === null ? null : encrypt(JSON.stringify(credentialFor(url, typed)), registryContext(id));
}

export function openCredential({
  id,
  ciphertext,
}: Pick<Registry, 'id' | 'ciphertext'>): RegistryCredential | undefined {
  return ciphertext ? JSON.parse(decrypt(ciphertext, registryContext(id)).toString()) : undefined;
}
