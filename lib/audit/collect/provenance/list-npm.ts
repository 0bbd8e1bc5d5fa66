import semver from 'semver';
import { z } from 'zod';
import type { Attestation } from '@/lib/audit/model/release';
import { shorten } from '@/lib/audit/text/shorten';
import type { InspectOptions } from '../inspect-context';
import { declaredByNpm, hasInstallScript } from './declared';
import { historyOf, type Published } from './history';
import {
  accountsOf,
  attestationOff,
  GONE,
  NO_ATTESTATION,
  NO_ATTESTATIONS_SERVED,
  type Listed,
  type Pinned,
} from './listed';
import { escapedName, openNpmRegistry, type AskNpm } from './npm-registry';
import { checkSignature } from './npm-signature';
import { packumentSchema, type Packument, type PublishedVersion } from './packument';
import { faultOf, jsonOf, Unlisted } from './registry';

const attestationsSchema = z.object({ attestations: z.array(z.object({ bundle: z.unknown() })) });

/** What the user's npm registry says of a package now. */
export async function listNpm(pinned: Pinned, rival: string | undefined, options: InspectOptions): Promise<Listed> {
  const { name, version } = pinned;
  const ask = await openNpmRegistry(options);
  const reply = await ask(name, `/${escapedName(name)}`);
  const packument = jsonOf(reply, packumentSchema);
  if (!packument) throw new Unlisted(reply);

  const own = packument.versions[version];
  const all = publishedIn(packument);
  // Previews are often published another way, so a stable release is compared only with stable ones.
  const lower = all
    .filter((other) => semver.valid(version) && semver.valid(other.version) && semver.lt(other.version, version))
    .filter((other) => semver.prerelease(version) || !semver.prerelease(other.version))
    .sort((a, b) => semver.rcompare(a.version, b.version));
  const [signature, attestation, rivalReply] = await Promise.all([
    own ? checkSignature(pinned, packument, ask) : GONE,
    own ? checkAttestation(pinned, own, all, ask, options) : GONE,
    rival && packument.maintainers.length > 0 ? ask(rival, `/${escapedName(rival)}`) : undefined,
  ]);
  const notice = typeof own?.deprecated === 'string' ? shorten(own.deprecated, 300) : '';
  return {
    listing: {
      hashes: own ? hashesOf(own) : null,
      publisher: own?._npmUser ?? null,
      maintainers: accountsOf(packument.maintainers),
      withdrawn: own?.deprecated ? { how: 'deprecated', reason: notice } : null,
      ...historyOf(all, version, lower),
      signature,
      attestation,
    },
    declared: own && declaredByNpm(own),
    rivalMaintainers: (rivalReply && jsonOf(rivalReply, packumentSchema)?.maintainers) ?? [],
  };
}

function publishedIn({ versions, time }: Packument): Published[] {
  return Object.entries(versions).map(([version, manifest]) => ({
    version: shorten(version, 256),
    time: time[version],
    publisher: manifest._npmUser ?? null,
    attested: manifest.dist.attestations !== undefined,
    hasInstallScript: manifest.hasInstallScript || hasInstallScript(manifest),
  }));
}

function hashesOf({ dist: { integrity = '', shasum } }: PublishedVersion): string[] {
  const legacy = shasum ? `sha1-${Buffer.from(shasum, 'hex').toString('base64')}` : '';
  return [...integrity.split(/\s+/, 10), legacy].filter(Boolean).map((hash) => shorten(hash, 200));
}

async function checkAttestation(
  { name, version, hash }: Pinned,
  { dist, _npmUser }: PublishedVersion,
  all: Published[],
  ask: AskNpm,
  options: InspectOptions,
): Promise<Attestation> {
  const keepsEveryField =
    all.some(({ attested }) => attested) || (dist.signatures.length > 0 && _npmUser !== undefined);
  if (!dist.attestations && keepsEveryField) return NO_ATTESTATION;
  const unchecked = attestationOff(options) ?? (dist.attestations ? null : NO_ATTESTATIONS_SERVED);
  if (unchecked) return unchecked;
  const sha512 = /(?:^|\s)sha512-(\S+)/.exec(hash)?.[1];
  if (!sha512) return { status: 'unknown', reason: 'It is pinned by a weaker hash than attestations name.' };

  // The address in the packument is not followed: it would lead past a mirror, or wherever a registry liked.
  const reply = await ask(name, `/-/npm/v1/attestations/${escapedName(name)}@${version}`);
  const bundles = jsonOf(reply, attestationsSchema)?.attestations.map(({ bundle }) => bundle);
  if (!bundles) return { status: 'unknown', reason: `Asked for its attestation, the registry ${faultOf(reply)}.` };
  const { verifyAttestations } = await import('./verify-attestations');
  const hasName = (purl: string): boolean =>
    purl.replace('%40', '@').replace(/%2B/i, '+') === `pkg:npm/${name}@${version}`;
  return verifyAttestations(
    bundles,
    { hasName, algorithm: 'sha512', hex: Buffer.from(sha512, 'base64').toString('hex') },
    options,
  );
}
