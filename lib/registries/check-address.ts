import { findInText } from '@/lib/audit/import/secrets/find';
import type { Registry, Tx } from '@/lib/platform/db';
import { fieldError } from '@/lib/platform/errors';
import { isConfidential, literalAddressRefusal } from '@/lib/platform/http/address';
import { readSettings } from '@/lib/settings/read-settings';

interface Given {
  url: string;
  /** Left out, the stored one stays. */
  credential?: string | null;
}

function credentialRefusal({ url, credential }: Given, stored?: Pick<Registry, 'url' | 'ciphertext'>): string | null {
  const address = new URL(url);
  if (address.username || address.password || findInText(url).length > 0) {
    return 'The address holds a secret, and addresses are shown. Give it as the credential instead.';
  }
  if (credential === undefined && stored?.ciphertext && new URL(stored.url).origin !== address.origin) {
    return 'The stored credential is for another host. Enter it again, or remove it.';
  }
  return credential && !isConfidential(address) ? 'This would send the credential in the clear. Use https.' : null;
}

/** A host's name is judged each time that it is reached. */
export async function checkAddress(tx: Tx, given: Given, stored?: Pick<Registry, 'url' | 'ciphertext'>): Promise<void> {
  const refusal =
    credentialRefusal(given, stored) ?? literalAddressRefusal(given.url, (await readSettings(tx)).allowedRanges);
  if (refusal) throw fieldError('url', refusal);
}
