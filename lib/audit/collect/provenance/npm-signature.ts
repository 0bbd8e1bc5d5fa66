import { verify } from 'node:crypto';
import { z } from 'zod';
import type { Signature } from '@/lib/audit/model/release';
import { parseJson } from '../parse-json';
import { bundledTarget } from './bundled-trust';
import { firstOf } from './first-of';
import type { Pinned } from './listed';
import type { AskNpm } from './npm-registry';
import type { Packument } from './packument';
import { faultOf, jsonOf } from './registry';

const keySchema = z.object({ keyid: z.string(), key: z.string(), expires: z.string().nullish() });
type Key = z.infer<typeof keySchema>;

const bundledKeySchema = z.object({
  keyId: z.string(),
  keyUsage: z.string(),
  publicKey: z.object({ rawBytes: z.string(), validFor: z.object({ end: z.string().optional() }) }),
});
const MAX_SIGNATURES = 10;
const NONE_SERVED = {
  status: 'unknown',
  reason: 'The registry gives no signatures. A mirror may have dropped them.',
} as const;

/** The public registry's keys, which still serve behind a mirror that refuses the keys route. */
function bundledKeys(): Key[] {
  const { keys = [] } = parseJson(bundledTarget('keys.json'), z.object({ keys: z.array(bundledKeySchema) })) ?? {};
  return keys
    .filter(({ keyUsage }) => keyUsage === 'npm:signatures')
    .map(({ keyId, publicKey }) => ({ keyid: keyId, key: publicKey.rawBytes, expires: publicKey.validFor.end }));
}

function isSignedBy({ key }: Key, message: string, signature: string): boolean {
  try {
    const publicKey = { key: Buffer.from(key, 'base64'), format: 'der', type: 'spki' } as const;
    return verify('sha256', Buffer.from(message), publicKey, Buffer.from(signature, 'base64'));
  } catch {
    return false;
  }
}

/** Whether the registry signed the very bytes that were audited. */
export async function checkSignature(
  { name, version, hash }: Pinned,
  { versions, time }: Packument,
  ask: AskNpm,
): Promise<Signature> {
  const { signatures = [], integrity } = versions[version]?.dist ?? {};
  if (signatures.length === 0) {
    return Object.values(versions).some(({ dist }) => dist.signatures.length > 0)
      ? { status: 'absent', reason: 'The registry signs other versions of it, and not this one.' }
      : NONE_SERVED;
  }
  if (!integrity) return { status: 'unknown', reason: 'The registry leaves out the hash that it signed.' };

  const reply = await ask(name, '/-/npm/v1/keys');
  const served = jsonOf(reply, z.object({ keys: z.array(keySchema) }))?.keys ?? [];
  const keys = [...bundledKeys(), ...served];
  const message = `${name}@${version}:${integrity.split(/\s+/).includes(hash) ? integrity : hash}`;
  const published = Date.parse(time[version] ?? '');

  const results = signatures.slice(0, MAX_SIGNATURES).map(({ keyid, sig }): Signature => {
    const key = keys.find((known) => known.keyid === keyid);
    if (!key && served.length > 0)
      return { status: 'invalid', reason: 'It is signed with a key that the registry does not list.' };
    if (!key) {
      const fault = reply.status === 200 ? 'lists none' : faultOf(reply);
      return { status: 'unknown', reason: `Its signing key is not known. Asked for its keys, the registry ${fault}.` };
    }
    if (!isSignedBy(key, message, sig))
      return { status: 'invalid', reason: 'The signature is not for this name, version and hash.' };
    if (!key.expires || published < Date.parse(key.expires)) return { status: 'verified' };
    return published >= Date.parse(key.expires)
      ? { status: 'invalid', reason: 'Its key had expired when it was published.' }
      : { status: 'unknown', reason: 'Its key has an expiry, and the registry does not say when it was published.' };
  });
  // While keys are rotated, a version carries a signature by each.
  return firstOf(results, ['verified', 'invalid', 'unknown']) ?? NONE_SERVED;
}
