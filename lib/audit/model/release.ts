import { z } from 'zod';

const text = z.string().nullable();

/** Where a release says that its source is. Only an `attested` claim has been verified. */
export const claimedRepositorySchema = z.object({
  /** An http(s) address with no login and no `.git`: https://git.example.test/team/notes. */
  url: z.string(),
  /** The package's folder in it. */
  directory: text,
  /** From a verified attestation, else from the registry's `gitHead` or an image's labels. */
  commit: text,
  attested: z.boolean(),
});
export type ClaimedRepository = z.infer<typeof claimedRepositorySchema>;

const unverifiedSchema = z.object({
  /** `unknown`: it could not be checked. `absent`: a registry that serves them has none for this release. */
  status: z.enum(['invalid', 'absent', 'unknown', 'off']),
  reason: z.string(),
});

export const signatureSchema = z.union([z.object({ status: z.literal('verified') }), unverifiedSchema]);
export type Signature = z.infer<typeof signatureSchema>;

export const attestationSchema = z.union([
  z.object({
    status: z.literal('verified'),
    /** From the signing certificate, which the build cannot word for itself. */
    repository: text,
    commit: text,
    /** The workflow or account that signed, without its ref. */
    signer: z.string(),
  }),
  unverifiedSchema,
]);
export type Attestation = z.infer<typeof attestationSchema>;

/** What the registry says today of this version and of those around it. */
export const listingSchema = z.object({
  /** The hashes that it now gives for the audited file. Null when it no longer has the version. */
  hashes: z.array(z.string()).nullable(),
  /** Null where the registry, or a mirror of it, does not say. */
  publisher: text,
  maintainers: z.array(z.string()),
  withdrawn: z
    .object({ how: z.enum(['deprecated', 'yanked', 'archived', 'quarantined']), reason: z.string() })
    .nullable(),
  /** The releases just before this one, newest first. */
  earlier: z.array(
    z.object({
      version: z.string(),
      publisher: text,
      attested: z.boolean(),
      /** Null where the registry does not say. */
      hasInstallScript: z.boolean().nullable(),
    }),
  ),
  history: z.object({
    releases: z.number(),
    /** Days, as 2026-01-31. Null where the registry keeps no times. */
    first: text,
    last: text,
    /** Judged when it was collected, as rules have no clock. */
    isNew: z.boolean(),
    isDormant: z.boolean(),
    /** Whole days between the release before and this one. */
    gapDays: z.number().nullable(),
  }),
  signature: signatureSchema,
  attestation: attestationSchema,
});
export type Listing = z.infer<typeof listingSchema>;

const installScriptSchema = z.object({
  package: z.string(),
  /** The server's own, and not a dependency's. */
  own: z.boolean(),
  /** Such as `postinstall`, with its command. Empty where only the lockfile tells of a script. */
  commands: z.record(z.string(), z.string()),
});
export type InstallScript = z.infer<typeof installScriptSchema>;

export const releaseSchema = z.object({
  type: z.enum(['npm', 'pypi', 'git', 'oci', 'local']),
  name: z.string(),
  version: text,
  hash: z.string(),
  /** The wheel or source archive, as one Python version can have several. */
  file: text,
  /** How the launch settings choose a version. A `ref` is a Git ref or an image's tag. Null for local files. */
  requested: z.object({ kind: z.enum(['exact', 'range', 'tag', 'ref', 'latest']), text: z.string() }).nullable(),
  /** Where its release tag leads now. Null when that could not be asked; absent without such a tag. */
  tagTarget: text.optional(),
  repository: claimedRepositorySchema.nullable(),
  /** Null when none is declared; absent when that could not be read. */
  licence: text.optional(),
  installScripts: z.array(installScriptSchema),
  /** A well-known package from another publisher that its name could be taken for. */
  resembles: z
    .object({
      name: z.string(),
      how: z.enum(['homoglyph', 'separators', 'typo', 'scope-typo', 'scope-dropped', 'other-scope']),
    })
    .nullable(),
  /** Null when it is not from a package registry, or that did not answer. */
  listing: listingSchema.nullable(),
  /** Why the registry did not answer. */
  unlisted: text,
});
export type Release = z.infer<typeof releaseSchema>;

export const releaseTraitsSchema = z.object({
  name: z.string().optional(),
  version: z.string().optional(),
  hash: z.string().optional(),
  file: z.string().optional(),
  /** The Git ref or image tag that the hash was reached by. */
  ref: z.string().optional(),
  repository: z.string().optional(),
  publisher: z.string().optional(),
  maintainers: z.array(z.string()).optional(),
  /** Who signed its verified attestation. */
  signer: z.string().optional(),
  licence: z.string().optional(),
  /** The packages that run a script when they are installed. */
  installScripts: z.array(z.string()).optional(),
});
export type ReleaseTraits = z.infer<typeof releaseTraitsSchema>;

export function releaseTraits(release: Release): ReleaseTraits {
  const { type, name, version, hash, file, requested, repository, licence, installScripts, listing } = release;
  return {
    // Local files change with every edit, and their folder's name from one checkout to the next.
    ...(type !== 'local' && { name, hash, ...(version && { version }) }),
    ...(file && { file }),
    ...(requested?.kind === 'ref' && { ref: requested.text }),
    ...(repository && { repository: repository.url }),
    ...(listing?.publisher && { publisher: listing.publisher }),
    ...(listing?.maintainers.length && { maintainers: listing.maintainers }),
    ...(listing?.attestation.status === 'verified' && { signer: listing.attestation.signer }),
    ...(licence && { licence }),
    installScripts: [...new Set(installScripts.map((script) => script.package))].sort(),
  };
}
