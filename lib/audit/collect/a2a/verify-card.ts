import { createPublicKey, type JsonWebKey, type KeyObject } from 'node:crypto';
import { listOf, requirementsOf, type Card } from '@/lib/audit/card/read-card';
import { signedFormsOf } from '@/lib/audit/card/signed-forms';
import type { Agent } from '@/lib/audit/model/agent';
import { textOf } from '@/lib/audit/snapshot/json';
import { canonicalJson } from '@/lib/platform/hash';

const MAX_SIGNATURES = 10;
/** Never a shared secret: whoever knows a public key could sign with it. */
const ALGORITHMS = 'ES256 ES384 ES512 PS256 PS384 PS512 RS256 RS384 RS512 EdDSA Ed25519'.split(' ');
const UNUSABLE = 'No pinned key is a public key. Pin the publisher’s as a JWK whose `kty` is EC, RSA or OKP.';

function publicKeyOf(jwk: Record<string, unknown>): KeyObject[] {
  try {
    return [createPublicKey({ key: jwk as JsonWebKey, format: 'jwk' })];
  } catch {
    return [];
  }
}

async function isSigned(payload: string, signatures: unknown[], keys: KeyObject[]): Promise<boolean> {
  const { flattenedVerify } = await import('jose');
  for (const entry of signatures) {
    const jws = { payload, protected: textOf(entry, 'protected') ?? '', signature: textOf(entry, 'signature') ?? '' };
    for (const key of keys) {
      if (await flattenedVerify(jws, key, { algorithms: ALGORITHMS }).catch(() => null)) return true;
    }
  }
  return false;
}

/** Checks the card against pinned keys alone. Whoever can edit a card can edit its `jku`, so that is never fetched. */
export async function verifyCard(card: Card, pinned: Record<string, unknown>[]): Promise<Agent['signature']> {
  if (pinned.length === 0) return { state: 'unpinned' };
  const keys = pinned.flatMap(publicKeyOf);
  if (keys.length === 0) return { skipped: UNUSABLE };
  const signatures = listOf(card, 'signatures').slice(0, MAX_SIGNATURES);
  if (signatures.length === 0) return { state: 'missing' };

  const tried = new Set<string>();
  for (const form of signedFormsOf(card)) {
    const payload = Buffer.from(canonicalJson(form.payload)).toString('base64url');
    if (tried.has(payload)) continue;
    tried.add(payload);
    if (!(await isSigned(payload, signatures, keys))) continue;
    // A requirement with no scopes is all empty values, so it vanishes from the SDKs' form.
    const dropped = listOf(card, 'securityRequirements').length > requirementsOf(form.payload).length;
    return { state: 'verified', uncovered: [...form.uncovered(), ...(dropped ? ['/securityRequirements'] : [])] };
  }
  return { state: 'invalid' };
}
