import { z } from 'zod';
import type { Attestation } from '@/lib/audit/model/release';
import { createHttpClient } from '@/lib/platform/http/client';
import type { InspectOptions } from '../inspect-context';
import { MEGABYTE } from '../limits';
import { normalName } from '../pypi/requirement';
import { attestationOff, NO_ATTESTATION, NO_ATTESTATIONS_SERVED, type Pinned } from './listed';
import type { IndexedFile } from './project-page';
import type { PythonIndex } from './python-index';
import { faultOf, jsonOf, noAnswer, REGISTRY_TIMEOUT_MS, type Reply } from './registry';

const ACCEPT = 'application/vnd.pypi.integrity.v1+json';

const attestationSchema = z.object({
  verification_material: z.object({ certificate: z.string(), transparency_entries: z.array(z.unknown()) }),
  envelope: z.object({ statement: z.string(), signature: z.string() }),
});
const provenanceSchema = z.object({
  version: z.literal(1),
  attestation_bundles: z.array(z.object({ attestations: z.array(attestationSchema) })),
});

/** A PEP 740 attestation is a Sigstore bundle under other names. */
function asBundle({ verification_material: material, envelope }: z.infer<typeof attestationSchema>): unknown {
  return {
    mediaType: 'application/vnd.dev.sigstore.bundle.v0.3+json',
    verificationMaterial: {
      certificate: { rawBytes: material.certificate },
      tlogEntries: material.transparency_entries,
    },
    dsseEnvelope: {
      payload: envelope.statement,
      payloadType: 'application/vnd.in-toto+json',
      signatures: [{ sig: envelope.signature }],
    },
  };
}

/** Only the index itself is asked with the user's settings. Any other address that it names goes through the guard. */
async function askElsewhere(url: URL, { allowedRanges, signal }: InspectOptions): Promise<Reply> {
  const client = createHttpClient({ allowedRanges, timeoutMs: REGISTRY_TIMEOUT_MS, maxBytes: 8 * MEGABYTE });
  try {
    const response = await client.fetch(url, { headers: { accept: ACCEPT }, signal });
    return { status: response.status, body: await response.text() };
  } catch {
    signal?.throwIfAborted();
    return noAnswer('the address that it names is refused or does not answer');
  } finally {
    await client.close();
  }
}

export async function checkPythonAttestation(
  { name, version, hash }: Pinned,
  file: IndexedFile,
  { index, page, files }: { index: PythonIndex; page: URL; files: IndexedFile[] },
  options: InspectOptions,
): Promise<Attestation> {
  if (!file.provenance && files.some(({ provenance }) => provenance !== undefined)) return NO_ATTESTATION;
  const off = attestationOff(options);
  if (off) return off;

  const named = file.provenance && URL.canParse(file.provenance, page.href) ? file.provenance : null;
  const url = new URL(named ?? `../../integrity/${name}/${version}/${file.filename}/provenance`, page);
  const reply = await (url.origin === page.origin ? index.ask(url, ACCEPT) : askElsewhere(url, options));
  // An index without the integrity API answers as one does that has it, but has no attestation.
  if (!named && reply.status === 404) return NO_ATTESTATIONS_SERVED;
  const attestations = jsonOf(reply, provenanceSchema)?.attestation_bundles.flatMap((bundle) => bundle.attestations);
  if (!attestations) return { status: 'unknown', reason: `Asked for its attestation, the registry ${faultOf(reply)}.` };

  const { verifyAttestations } = await import('./verify-attestations');
  const hasName = (subject: string): boolean => normalName(subject) === normalName(file.filename);
  return verifyAttestations(
    attestations.map(asBundle),
    { hasName, algorithm: 'sha256', hex: hash.replace('sha256:', '') },
    options,
  );
}
