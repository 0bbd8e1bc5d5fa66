import { z } from 'zod';
import { ecosystemSchema } from '@/lib/audit/model/dependencies';
import { inspectionSchema, traitsSchema } from '@/lib/audit/model/inspection';
import { evidenceSchema } from '@/lib/evidence/schemas';
import { fileSchema } from '@/lib/inventory/schemas';
import { stageSchema } from '@/lib/inventory/stages';
import { refSchema, textField, timeField } from '@/lib/platform/fields';
import { OUTSIDE_SOURCES } from '@/lib/platform/outside-sources';
import { pageOf, pageQuerySchema } from '@/lib/platform/paging';
import { inspectionSummarySchema } from './summary';

export const supplyChainSchema = z.object({
  summary: inspectionSummarySchema.nullable().describe('Null until an audit has inspected the revision.'),
  current: z.boolean().describe('Whether the summary is of the revision’s present snapshot.'),
  facts: inspectionSchema.describe('A part that the summary calls `unknown` is from an earlier audit.'),
  changedAt: timeField.nullable(),
  approved: traitsSchema.nullable().describe('What the approval in force remembers.'),
  vendorSbom: z.object({ filename: z.string(), addedByName: z.string(), createdAt: timeField }).nullable(),
});
export type SupplyChain = z.infer<typeof supplyChainSchema>;

export const uploadInputSchema = z.strictObject({ file: fileSchema });

export const scanImportSchema = z.object({
  evidence: evidenceSchema,
  scans: z.array(z.object({ tool: z.string(), rule: z.string(), findings: z.number(), gap: z.string().nullable() })),
});

export const packageQuerySchema = pageQuerySchema.extend({
  name: textField(256).optional().describe('The whole name, in any case. Without it, only `servers` is filled.'),
  version: textField(200).optional().describe('A version, or a range as npm or Python writes one.'),
  ecosystem: ecosystemSchema.optional(),
});
const packageUseSchema = z.object({
  id: z.string(),
  server: refSchema.extend({ stage: stageSchema }),
  revision: z.enum(['live', 'candidate']),
  ecosystem: ecosystemSchema,
  name: z.string(),
  version: z.string(),
  relation: z.enum(['itself', 'direct', 'indirect']),
});
export type PackageUse = z.infer<typeof packageUseSchema>;
export const packagePageSchema = pageOf(packageUseSchema).extend({
  servers: z.object({
    searched: z.number(),
    unknown: z.number().describe('Those with no known dependency tree, such as hosted ones. They may contain it too.'),
  }),
});

export const MAX_ARCHIVE_BYTES = 2 * 1024 ** 3;

export const sourcesViewSchema = z.object({
  sources: z.array(
    z.object({
      id: z.enum(OUTSIDE_SOURCES),
      origin: z.string().nullable().describe('Null where each package names the address.'),
      offByEnvironment: z.boolean(),
    }),
  ),
  archives: z.array(z.object({ ecosystem: z.string(), records: z.number(), newest: timeField, importedAt: timeField })),
  problems: z.array(z.string()).describe('Why an imported archive cannot be read.'),
});
export type SourcesView = z.infer<typeof sourcesViewSchema>;
