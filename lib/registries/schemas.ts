import { z } from 'zod';
import { flagParam, idField, refSchema, requiredText, textField, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';
import { REGISTRY_KINDS } from './kinds';

const patterns = z.array(requiredText(200)).max(200, 'Give at most 200 patterns.');

const fields = {
  name: requiredText(100, 'Give the registry a name.'),
  kind: z.enum(REGISTRY_KINDS),
  url: textField(2000).pipe(z.url({ protocol: /^https?$/, error: 'Enter a full http or https address.' })),
  credential: textField(8000)
    .regex(/^[ -~]+$/, 'Give the token on one line.')
    .nullable()
    .describe('A bearer token, or a whole Authorization value. Stored encrypted, and never read back. Null: none.'),
  include: patterns.describe('Names to take, with * and ? as wildcards. Empty: all.'),
  exclude: patterns.describe('Names to leave out, even if they are included.'),
  ownerId: idField.nullable().describe('Who owns the servers that it adds.'),
  enabled: z.boolean().describe('While it is false, sweeps do not read it.'),
};

export const newRegistrySchema = z.strictObject({
  ...fields,
  credential: fields.credential.optional(),
  include: fields.include.default([]),
  exclude: fields.exclude.default([]),
  ownerId: fields.ownerId.default(null),
  enabled: fields.enabled.default(true),
});
export type NewRegistry = z.output<typeof newRegistrySchema>;

export const registryChangeSchema = z.strictObject(fields).omit({ kind: true }).partial();
export type RegistryChange = z.output<typeof registryChangeSchema>;

export const previewInputSchema = newRegistrySchema.extend({
  name: textField(100).optional(),
  registryId: idField.optional().describe('With no `credential`, use the one stored for this registry.'),
});
export type PreviewInput = z.output<typeof previewInputSchema>;

const countsSchema = z.object({
  listed: z.number().describe('Entries in the listing.'),
  filtered: z.number().describe('Those that the filter left out.'),
  added: z.number().describe('Those that entered intake in this read.'),
  known: z.number().describe('Those that belong to a record that was there.'),
  problems: z.number().describe('Those that could not be taken.'),
});
export type Counts = z.infer<typeof countsSchema>;

export const registrySchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: fields.kind,
  url: z.string(),
  hasCredential: z.boolean(),
  include: z.array(z.string()),
  exclude: z.array(z.string()),
  ownerId: z.string().nullable(),
  enabled: z.boolean(),
  reading: z.boolean(),
  lastReadAt: timeField.nullable(),
  problem: z.string().nullable().describe('Why the last read failed.'),
  lastGoodAt: timeField.nullable(),
  counts: countsSchema.nullable().describe('Of the last good read.'),
});
export type RegistryView = z.infer<typeof registrySchema>;

export const entryQuerySchema = pageQuerySchema.extend({
  q: textField(200).optional().describe('Part of the name.'),
  problem: flagParam.describe('Only entries with a problem, or only those without.'),
});

const entryFields = z.object({
  name: z.string(),
  target: z.string().nullable(),
  server: refSchema.nullable(),
  problem: z.string().nullable(),
});
export type EntryFields = z.infer<typeof entryFields>;
export const entrySchema = entryFields.extend({ id: z.string() });
export type EntryView = z.infer<typeof entrySchema>;

export const previewSchema = z.object({
  counts: countsSchema,
  entries: z.array(entryFields).describe('The first 50 each of the problems, the new and the known.'),
});
export type Preview = z.infer<typeof previewSchema>;

export const listingSchema = z.object({
  id: z.string(),
  registry: refSchema,
  name: z.string().describe('What the registry calls it.'),
  target: z.string(),
  differs: z.boolean().describe('Neither the live revision nor the candidate has the listed target.'),
});
export type ListingView = z.infer<typeof listingSchema>;
