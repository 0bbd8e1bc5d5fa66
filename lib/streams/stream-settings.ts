import type { Stream } from '@/lib/platform/db';
import { decrypt, encrypt } from '@/lib/platform/encryption';
import { AppError } from '@/lib/platform/errors';
import { isConfidential, literalAddressRefusal } from '@/lib/platform/http/address';
import type { StreamSettings } from './schemas';

export const streamContext = (id: string): string => `stream:${id}`;

export function openSettings({ id, ciphertext }: Pick<Stream, 'id' | 'ciphertext'>): StreamSettings {
  return JSON.parse(decrypt(ciphertext, streamContext(id)).toString());
}

/** Refuses settings that cannot be used. A path or a query may be a secret, so only the origin is left readable. */
export function sealSettings(
  id: string,
  settings: StreamSettings,
  allowedRanges: string[],
): { kind: string; target: string; ciphertext: Uint8Array<ArrayBuffer> } {
  const url = new URL(settings.url);
  const refusal =
    Object.keys(settings.headers).length > 0 && !isConfidential(url)
      ? 'This would send its headers in the clear. Use https.'
      : literalAddressRefusal(settings.url, allowedRanges);
  if (refusal) throw new AppError('invalid', refusal);
  return { kind: settings.kind, target: url.origin, ciphertext: encrypt(JSON.stringify(settings), streamContext(id)) };
}
