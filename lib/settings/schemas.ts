import { z } from 'zod';
import { requiredText } from '@/lib/platform/fields';
import { OUTSIDE_SOURCES } from '@/lib/platform/outside-sources';

/** What an admin sets for the whole installation. */
export const installationSettingsSchema = z.strictObject({
  teamOfOne: z.boolean().describe('Lets one person request and approve; each such approval is marked.'),
  allowedRanges: z.array(requiredText(64)).max(100).describe('Loopback and private CIDR ranges that audits may reach.'),
  allowedRoots: z.array(requiredText(1024)).max(100).describe('Folders that local servers may be run from.'),
  auditIntervalMinutes: z.number().int().min(1).max(1440),
  answerTimeoutSeconds: z.number().int().min(1).max(300).describe('How long a server has to list its tools.'),
  sourcesOff: z
    .array(z.enum(OUTSIDE_SOURCES))
    .max(OUTSIDE_SOURCES.length)
    .describe('Outside sources that audits do not ask, besides those in GATEHOUSE_SOURCES_OFF.'),
});
export type InstallationSettings = z.infer<typeof installationSettingsSchema>;

export const DEFAULT_SETTINGS: InstallationSettings = {
  teamOfOne: false,
  allowedRanges: [],
  allowedRoots: [],
  auditIntervalMinutes: 60,
  answerTimeoutSeconds: 30,
  sourcesOff: [],
};

export const modelInUseSchema = z.object({
  model: z
    .object({ name: z.string(), api: z.string(), origin: z.string() })
    .nullable()
    .describe('Null when no model is asked.'),
});
export type ModelInUse = z.infer<typeof modelInUseSchema>;
