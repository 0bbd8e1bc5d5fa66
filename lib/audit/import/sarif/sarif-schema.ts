import { z } from 'zod';

// The parts of SARIF 2.1.0 that are read. Scanners bend the format, so an odd optional value counts as absent.

const loosely = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const text = loosely(z.string());
const index = loosely(z.number().int().min(0));

const propertiesSchema = loosely(
  z.object({
    'security-severity': loosely(z.union([z.string(), z.number()])),
    severity: text,
    precision: text,
    tags: loosely(z.array(z.unknown())),
  }),
);

const messageSchema = z.object({ text, id: text, arguments: loosely(z.array(z.string())) });

const ruleSchema = z.object({
  id: text,
  shortDescription: loosely(messageSchema),
  messageStrings: loosely(z.record(z.string(), messageSchema)),
  defaultConfiguration: loosely(z.object({ level: text })),
  properties: propertiesSchema,
});
export type SarifRule = z.infer<typeof ruleSchema>;

const locationSchema = z.object({
  physicalLocation: loosely(
    z.object({
      artifactLocation: loosely(z.object({ uri: text, index })),
      region: loosely(z.object({ startLine: index })),
    }),
  ),
  message: loosely(messageSchema),
});
export type SarifLocation = z.infer<typeof locationSchema>;

const stepsSchema = z.object({ locations: z.array(z.object({ location: locationSchema })) });

const resultSchema = z.object({
  ruleId: text,
  ruleIndex: index,
  rule: loosely(z.object({ id: text, index, toolComponent: loosely(z.object({ index })) })),
  kind: text,
  level: text,
  baselineState: text,
  message: loosely(messageSchema),
  locations: loosely(z.array(locationSchema)),
  codeFlows: loosely(z.array(z.object({ threadFlows: z.array(stepsSchema) }))),
  suppressions: loosely(z.array(z.object({ status: text }))),
  fingerprints: loosely(z.record(z.string(), z.string())),
  partialFingerprints: loosely(z.record(z.string(), z.string())),
  properties: propertiesSchema,
});
export type SarifResult = z.infer<typeof resultSchema>;

const rulesSchema = loosely(z.array(ruleSchema));

const runSchema = z.object({
  tool: z.object({
    driver: z.object({ name: z.string().min(1), rules: rulesSchema }),
    extensions: loosely(z.array(z.object({ rules: rulesSchema }))),
  }),
  artifacts: loosely(z.array(z.object({ location: loosely(z.object({ uri: text })) }))),
  invocations: loosely(z.array(z.object({ executionSuccessful: loosely(z.boolean()) }))),
  /** Absent when the scanner could not look, and empty when it found nothing. */
  results: z.array(resultSchema).nullish(),
});
export type SarifRun = z.infer<typeof runSchema>;

export const sarifSchema = z.object({
  version: z.literal('2.1.0', 'only SARIF 2.1.0 is read'),
  runs: z.array(runSchema).min(1, 'it holds no run').max(100, 'it holds more than 100 runs'),
});
