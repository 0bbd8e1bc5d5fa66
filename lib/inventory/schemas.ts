import { z } from 'zod';
import { enforcementSchema } from '@/lib/gateway/enforcement/schemas';
import { approvalSummarySchema, requestSchema } from '@/lib/approvals/schemas';
import { settingsSchema } from '@/lib/audit/model/launch';
import { severitySchema } from '@/lib/audit/model/severity';
import { listingNetworkSchema } from '@/lib/behaviour/schemas';
import { flagParam, idField, listParam, refSchema, requiredText, textField, timeField } from '@/lib/platform/fields';
import { facetSchema, pageOf, pageQuerySchema } from '@/lib/platform/paging';
import { checkSchema, runSchema } from '@/lib/runs/schemas';
import { serverKindSchema } from './kinds';
import { deployedStageSchema, stageChoiceSchema, stageSchema } from './stages';
import { riskTierSchema, worksheetSchema } from './worksheet';

export const MAX_FILE_BYTES = 10 * 1024 * 1024;
export const fileSchema = z.strictObject({
  name: requiredText(255),
  base64: z
    .string()
    .max(Math.ceil(MAX_FILE_BYTES / 3) * 4, 'The file is over 10 MB.')
    .regex(/^[A-Za-z0-9+/]*={0,2}$/, 'Send the file’s bytes as base64.'),
});
export type UploadedFile = z.infer<typeof fileSchema>;

const serverNameField = requiredText(100, 'Give the server a name.');

export const identitySchema = z.strictObject({ name: requiredText(200), owner: textField(200) });
export const identitiesSchema = z.array(identitySchema).max(100);

const findingCountsSchema = z.record(severitySchema, z.number()).describe('Open or acknowledged, by severity.');

export const serverSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: serverKindSchema,
  target: z.string(),
  stage: stageSchema,
  owner: refSchema.nullable(),
  riskTier: riskTierSchema.nullable(),
  toolCount: z.number().nullable(),
  findings: findingCountsSchema,
  covered: z.boolean().describe('Has a complete run within two audit intervals.'),
  auditing: z.boolean(),
  queued: z.boolean().describe('Whether that audit still waits for a worker.'),
  lastRunAt: timeField.nullable(),
  lastRunProblem: z.string().nullable(),
  changed: z.boolean().describe('The live revision no longer matches its approval.'),
  hasCandidate: z.boolean(),
  requestedStage: deployedStageSchema.nullable(),
  provisional: z.boolean(),
  approvalExpiresAt: timeField.nullable(),
  enforcement: enforcementSchema,
});
export type ServerSummary = z.infer<typeof serverSummarySchema>;

export const serverQuerySchema = pageQuerySchema.extend({
  name: textField(200).optional().describe('The exact name.'),
  q: textField(200).optional(),
  serverId: listParam(idField),
  stage: listParam(stageChoiceSchema),
  kind: listParam(serverKindSchema),
  ownerId: listParam(idField).describe('`none` stands for no owner.'),
  covered: flagParam,
  sort: z.enum(['name', '-name', 'added', '-added']).default('name'),
});
export const serverPageSchema = pageOf(serverSummarySchema).extend({
  facets: z.object({ stage: facetSchema, kind: facetSchema, ownerId: facetSchema }),
});

const credentialLocationSchema = z.enum(['env', 'headers', 'inline']);

const revisionSchema = z.object({
  id: z.string(),
  number: z.number(),
  kind: serverKindSchema,
  target: z.string(),
  settings: settingsSchema,
  programs: z.array(z.string()).describe('The programs that it is expected to start.'),
  listingNetwork: listingNetworkSchema.nullable(),
  provenOutcomes: z.array(z.string()).describe('The worksheet’s outcomes that runtime findings prove.'),
  epoch: z.number().describe('Raised when anything that an audit reads changes.'),
  editable: z.boolean().describe('An approved revision is not; change it through a candidate.'),
  credentials: z
    .array(
      z.object({
        location: credentialLocationSchema,
        name: z.string(),
        stored: z.boolean(),
        exposed: z.boolean().describe('It stood in the clear in the settings that were imported.'),
      }),
    )
    .describe('Every name that the settings use. Values are write-only.'),
  savedCatalogueAt: timeField.nullable(),
  snapshot: z.object({ id: z.string(), digest: z.string(), toolCount: z.number() }).nullable(),
  results: z.array(checkSchema),
  findings: findingCountsSchema,
  activeRun: runSchema.nullable(),
  lastRun: runSchema.nullable(),
  createdAt: timeField,
});
export type RevisionView = z.infer<typeof revisionSchema>;

const recordFields = {
  description: textField(2000),
  publisher: textField(200),
  incidentContact: textField(500),
  rollbackSteps: textField(4000),
  deployedBy: textField(500),
  changeNotice: textField(1000).describe('How the vendor announces changes.'),
  identities: identitiesSchema.describe('Non-human identities, with their owners.'),
  worksheet: worksheetSchema,
};

export const serverSchema = serverSummarySchema.extend({
  ...recordFields,
  version: z.number(),
  stageSince: timeField,
  suspendedFrom: stageSchema.nullable(),
  served: z.boolean().describe('Deployed, with an approval that has not expired.'),
  live: revisionSchema,
  candidate: revisionSchema.nullable(),
  approval: approvalSummarySchema.nullable(),
  lastRequest: requestSchema.nullable(),
  createdAt: timeField,
});
export type ServerView = z.infer<typeof serverSchema>;

export const serverChangeSchema = z
  .strictObject({
    ...recordFields,
    name: serverNameField,
    ownerId: idField.nullable(),
    riskTier: riskTierSchema.describe('A reviewer’s override of the tier that the worksheet sets.'),
    version: z.number().int().describe('The version that was read; the edit is refused if it has moved on.'),
  })
  .partial();

const values = z.record(requiredText(300), z.string().max(16_384));
const credentialValuesSchema = z.strictObject({ env: values.optional(), headers: values.optional() });

export const addServerSchema = z.strictObject({
  input: z.string().max(1_000_000).describe('A URL, a package name, a launch command or a config with one server.'),
  name: serverNameField.optional(),
  ownerId: idField.nullable().optional().describe('An owner’s servers are always their own.'),
  credentials: credentialValuesSchema.optional(),
});

export const importSourceSchema = z.strictObject({
  text: z.string().max(1_000_000).optional().describe('What was typed or pasted. Give this or `file`.'),
  file: fileSchema.optional(),
});
export const importInputSchema = importSourceSchema.extend({
  only: z.array(z.string()).max(5000).optional().describe('Names from the preview; default: all that are new.'),
  ownerId: idField.nullable().optional().describe('For those whose row in a spreadsheet names no known owner.'),
});
const problemsSchema = z.array(z.object({ entry: z.string(), message: z.string() }));
const notesSchema = z.array(z.string()).optional().describe('What a spreadsheet holds that was not taken.');
export const importPlanSchema = z.object({
  servers: z.array(
    z.object({
      name: z.string(),
      kind: serverKindSchema,
      target: z.string(),
      args: z.array(z.string()).describe('Those of a package, image or folder.'),
      envNames: z.array(z.string()),
      headerNames: z.array(z.string()),
      tools: z.number().nullable(),
      warnings: z.array(z.string()),
      exposesSecret: z.boolean().describe('Whether a secret is written out in it, which its audit reports.'),
      existing: refSchema.nullable().describe('The record that already has these settings.'),
      refusal: z.string().nullable().describe('Why it cannot be added as it is.'),
      row: z.number().optional().describe('Its row in a spreadsheet.'),
      owner: refSchema.optional().describe('The person whom that row names as its owner.'),
    }),
  ),
  problems: problemsSchema,
  notes: notesSchema,
});
export type ImportPlan = z.infer<typeof importPlanSchema>;
export const importOutcomeSchema = z.object({
  added: z.array(refSchema),
  problems: problemsSchema,
  notes: notesSchema,
});
export type ImportOutcome = z.infer<typeof importOutcomeSchema>;

export const revisionInputSchema = z
  .strictObject({
    input: z.string().max(1_000_000).describe('A new URL, package, command or config; it replaces `source`.'),
    source: settingsSchema.shape.source,
    envNames: z.array(requiredText(300)).max(200),
    headerNames: z.array(requiredText(300)).max(200),
    scopes: z.array(requiredText(300)).max(200),
    destinations: z.array(requiredText(300)).max(200),
    programs: z.array(requiredText(300)).max(200),
    networkRules: textField(4000),
    identityProvider: textField(1000),
    auditLogging: textField(4000),
  })
  .partial()
  .describe('What is left out stays as it is; a new candidate starts from the live revision.');

export const credentialInputSchema = z.strictObject({
  location: credentialLocationSchema,
  name: requiredText(300),
  value: z.string().min(1).max(16_384).nullable().describe('Null removes the stored value.'),
});
export const savedCatalogueInputSchema = z.strictObject({ file: fileSchema.nullable() });

export const snapshotSchema = z.object({
  id: z.string(),
  digest: z.string(),
  settings: settingsSchema,
  artifact: z.object({ name: z.string(), version: z.string().nullable(), hash: z.string() }).nullable(),
  origin: z.enum(['live', 'saved']),
  protocolVersion: z.string().nullable(),
  transport: z.string().nullable(),
  identity: z.string(),
  complete: z.boolean(),
  instructions: z.string().nullable(),
  tools: z.array(
    z.object({
      name: z.string(),
      title: z.string().nullable(),
      description: z.string(),
      readOnly: z.boolean(),
      destructive: z.boolean(),
      definition: z.unknown(),
    }),
  ),
  card: z.record(z.string(), z.unknown()).optional().describe('An A2A agent’s card. Its skills are under `tools`.'),
  prompts: z.array(z.unknown()),
  resources: z.array(z.unknown()),
  createdAt: timeField,
});
export type SnapshotView = z.infer<typeof snapshotSchema>;
