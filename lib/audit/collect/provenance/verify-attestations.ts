import { bundleFromJSON, type Bundle } from '@sigstore/bundle';
import { toSignedEntity, toTrustMaterial, Verifier, type Signer } from '@sigstore/verify';
import { z } from 'zod';
import type { Attestation } from '@/lib/audit/model/release';
import { shorten } from '@/lib/audit/text/shorten';
import { messageOf } from '@/lib/platform/errors';
import type { InspectOptions } from '../inspect-context';
import { parseJson } from '../parse-json';
import { firstOf } from './first-of';
import { commitOf, repositoryUrl } from './repository-url';
import { loadTrust, type Trust } from './trust-root';

/** What an attestation must be about. */
export interface Subject {
  hasName(name: string): boolean;
  algorithm: string;
  hex: string;
}

const MAX_BUNDLES = 10;
const UNREADABLE = { status: 'unknown', reason: 'The registry sent no build attestation that can be read.' } as const;
const FULCIO_OID = '1.3.6.1.4.1.57264.1';
const statementSchema = z.object({
  subject: z.array(z.object({ name: z.string().catch(''), digest: z.record(z.string(), z.string()) })),
});

/** Verifies the bundles that a build signed with a certificate. One that fails spoils them all. */
export async function verifyAttestations(
  given: unknown[],
  subject: Subject,
  options: InspectOptions,
): Promise<Attestation> {
  const bundles = given.slice(0, MAX_BUNDLES).flatMap(certifiedBundle);
  if (bundles.length === 0) return UNREADABLE;
  const trust = await loadTrust(options);
  const results = bundles.map((bundle) => verifyBundle(bundle, subject, trust));
  return firstOf(results, ['invalid', 'verified', 'unknown']) ?? UNREADABLE;
}

/** One signed with a bare key is the registry's receipt, which says no more than its signature does. */
function certifiedBundle(json: unknown): Bundle[] {
  try {
    const bundle = bundleFromJSON(json);
    return bundle.verificationMaterial.content.$case === 'publicKey' ? [] : [bundle];
  } catch {
    return [];
  }
}

function verifyBundle(bundle: Bundle, { hasName, algorithm, hex }: Subject, { root, isCurrent }: Trust): Attestation {
  const envelope = bundle.content.$case === 'dsseEnvelope' ? bundle.content.dsseEnvelope : undefined;
  const isStatement = envelope?.payloadType === 'application/vnd.in-toto+json';
  const statement = isStatement ? parseJson(envelope.payload.toString(), statementSchema) : undefined;
  const named = statement?.subject.filter(({ name }) => hasName(name)) ?? [];
  if (named.length === 0) return { status: 'invalid', reason: 'It is for another package or version.' };
  if (!named.some(({ digest }) => digest[algorithm]?.toLowerCase() === hex)) {
    return { status: 'invalid', reason: 'It is for other bytes than those that were audited.' };
  }
  try {
    return { status: 'verified', ...identityOf(new Verifier(toTrustMaterial(root)).verify(toSignedEntity(bundle))) };
  } catch (error) {
    const isUnknownLog = bundle.verificationMaterial.tlogEntries.some(
      ({ logId }) => !root.tlogs.some((log) => logId && log.logId?.keyId.equals(logId.keyId)),
    );
    return isUnknownLog && !isCurrent
      ? {
          status: 'unknown',
          reason: 'Sigstore’s trust root could not be refreshed, and the one at hand does not know its log.',
        }
      : { status: 'invalid', reason: `Sigstore’s checks fail: ${shorten(messageOf(error), 200)}.` };
  }
}

/** Fulcio's extensions 12 and 13 name the source, and 18 the workflow. Older certificates have only 5 and 3. */
function identityOf({ identity }: Signer): { repository: string | null; commit: string | null; signer: string } {
  const raw = (number: number): Buffer | undefined =>
    identity?.oids?.find(({ oid }) => oid?.id.join('.') === `${FULCIO_OID}.${number}`)?.value;
  const text = (number: number): string | undefined => {
    const der = raw(number);
    const length = der?.[1] ?? 0;
    // Past a UTF8String's tag and length.
    return der?.subarray(length < 0x80 ? 2 : 2 + (length & 0x7f)).toString();
  };
  const signer = text(18) ?? identity?.subjectAlternativeName ?? 'an unnamed signer';
  return {
    repository: repositoryUrl(text(12) ?? raw(5)?.toString())?.url ?? null,
    commit: commitOf(text(13) ?? raw(3)?.toString()),
    signer: shorten(signer.startsWith('https://') ? signer.replace(/@.*/s, '') : signer, 300),
  };
}
