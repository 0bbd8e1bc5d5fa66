import { z } from 'zod';

// Registries and old packages word these fields in many ways. One that cannot be read counts as missing.

const word = z.string().optional().catch(undefined);
const account = z.union([z.object({ name: z.string() }).transform(({ name }) => name), z.string()]);
/** Old entries are "name <address>". Addresses are not kept. */
const accountName = account.transform((name) => name.replace(/\s<.*/s, '').slice(0, 100));
const licenceEntry = z.union([z.string(), z.object({ type: z.string() }).transform(({ type }) => type)]);

export const npmManifestSchema = z.object({
  license: licenceEntry.optional().catch(undefined),
  licenses: z.array(licenceEntry).catch([]),
  repository: z
    .union([
      z.string().transform((url) => ({ url, directory: undefined })),
      z.object({ url: z.string(), directory: word }),
    ])
    .optional()
    .catch(undefined),
  scripts: z.record(z.string(), word).catch({}),
  gitHead: word,
});
export type NpmManifest = z.infer<typeof npmManifestSchema>;

const versionSchema = npmManifestSchema.extend({
  deprecated: z.union([z.string(), z.boolean()]).catch(false),
  hasInstallScript: z.boolean().catch(false),
  _npmUser: accountName.optional().catch(undefined),
  dist: z
    .object({
      integrity: word,
      shasum: word,
      signatures: z.array(z.object({ keyid: z.string(), sig: z.string() })).catch([]),
      attestations: z.object({}).optional().catch(undefined),
    })
    .catch({ signatures: [] }),
});
export type PublishedVersion = z.infer<typeof versionSchema>;

export const packumentSchema = z.object({
  name: z.string(),
  versions: z.record(z.string(), versionSchema).default({}),
  time: z.record(z.string(), word).catch({}),
  maintainers: z.array(accountName).catch([]),
});
export type Packument = z.infer<typeof packumentSchema>;
