import { z } from 'zod';
import { stepSchema, toolDepthSchema } from '@/lib/audit/model/behaviour';
import { severitySchema } from '@/lib/audit/model/severity';
import { testSetupSchema } from '@/lib/audit/model/test-setup';
import { idField, requiredText, storable, timeField } from '@/lib/platform/fields';
import { facetSchema, pageOf, pageQuerySchema } from '@/lib/platform/paging';

const findingRefSchema = z.object({ id: z.string(), title: z.string(), severity: severitySchema });
export type FindingRef = z.infer<typeof findingRefSchema>;

const reachSchema = z.object({
  name: z.string(),
  declared: z.boolean(),
  observed: z.boolean(),
  newSinceApproval: z.boolean(),
});
export type Reach = z.infer<typeof reachSchema>;

export const behaviourViewSchema = z.object({
  problem: z.string().nullable().describe('Why the last audit gave no behaviour. `test` is then an earlier one.'),
  test: z
    .object({
      observedAt: timeField,
      current: z.boolean().describe('It is of the revision’s present snapshot.'),
      calls: z.number(),
      probes: z.number(),
      decoySteps: z.number().describe('Steps that touched a planted secret, file or service.'),
      allowedFolders: z.array(z.string()),
      destinations: z.array(reachSchema),
      programs: z.array(reachSchema),
      tools: z.array(toolDepthSchema.extend({ findings: z.array(findingRefSchema) })),
    })
    .nullable(),
});
export type BehaviourView = z.infer<typeof behaviourViewSchema>;
export type TestView = NonNullable<BehaviourView['test']>;

export const STEP_KINDS = ['active', 'process', 'file', 'network', 'decoy', 'finding'] as const;
const stepKindSchema = z.enum(STEP_KINDS);
export type StepKind = z.infer<typeof stepKindSchema>;

export const stepQuerySchema = pageQuerySchema.extend({
  tool: z.string().max(1000).optional(),
  phase: stepSchema.shape.phase.optional(),
  kind: stepKindSchema
    .optional()
    .describe('Steps with such an event; `active` is any event or decoy, and `finding` a step that one quotes.'),
  findingId: idField.optional().describe('The steps that a runtime finding quotes, or else those of its tool.'),
});
const stepViewSchema = stepSchema.extend({
  id: z.string().describe('Its position in the test, from 1.'),
  findings: z.array(findingRefSchema),
});
export type StepView = z.infer<typeof stepViewSchema>;
export const stepPageSchema = pageOf(stepViewSchema).extend({ facets: z.object({ kind: facetSchema }) });

const samplesSchema = z
  .array(z.record(z.string(), z.unknown(), 'Each sample is a JSON object of arguments.'))
  .max(10, 'A tool may have 10 samples.');
export const samplesInputSchema = z.strictObject({
  tool: requiredText(300, 'Choose a tool.'),
  samples: samplesSchema.describe('They replace the tool’s samples; an empty list removes them.'),
});

export const seedFileInputSchema = z.strictObject({
  path: testSetupSchema.shape.seedFiles
    .unwrap()
    .element.shape.path.refine((path) => storable(path) === path, 'Remove the broken Unicode character.'),
  base64: z.string().nullable().describe('Null removes the file.'),
});

export const setupViewSchema = z.object({
  samples: z.array(z.object({ tool: z.string(), samples: samplesSchema })),
  seedFiles: z.array(z.object({ path: z.string(), size: z.number() })),
  listingRefusal: z.string().nullable().describe('Why the caller may not authorise a network for listing.'),
});
export type SetupView = z.infer<typeof setupViewSchema>;

export const listingNetworkSchema = z.object({
  hosts: z.array(z.string()),
  authorisedBy: z.string(),
  authorisedAt: timeField,
});
export type ListingNetwork = z.infer<typeof listingNetworkSchema>;

export const listingNetworkInputSchema = z.strictObject({
  hosts: z.array(requiredText(300).toLowerCase()).min(1, 'Name at least one host.').max(20, 'Name at most 20 hosts.'),
  nonProductionKey: z.literal(true, 'Confirm that the stored credentials are not production ones.'),
  epoch: z.number().int().optional().describe('The revision’s, as read; it is refused if that has moved on.'),
});
