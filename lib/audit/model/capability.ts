import { z } from 'zod';

/** The steps of an exfiltration path, in the order that an attack takes them. */
export const LEGS = ['untrusted-content', 'private-data', 'sends-outward'] as const;
export type Leg = (typeof LEGS)[number];

export const CAPABILITIES = [...LEGS, 'irreversible', 'executes'] as const;
export const capabilitySchema = z.enum(CAPABILITIES);
export type Capability = z.infer<typeof capabilitySchema>;

export const CAPABILITY_LABELS: Record<Capability, string> = {
  'untrusted-content': 'Takes in untrusted content',
  'private-data': 'Reads private data',
  'sends-outward': 'Sends outward',
  irreversible: 'Acts irreversibly',
  executes: 'Executes',
};

export const classifiedToolSchema = z.object({
  tool: z.string(),
  capabilities: z.array(z.object({ capability: capabilitySchema, reason: z.string() })),
});
export type ClassifiedTool = z.infer<typeof classifiedToolSchema>;

/** A reviewer's word on one tool, which replaces its classification. */
export interface Correction {
  tool: string;
  capabilities: Capability[];
}

export function toolsThatCan(tools: readonly ClassifiedTool[], wanted: Capability): string[] {
  return tools
    .filter(({ capabilities }) => capabilities.some(({ capability }) => capability === wanted))
    .map(({ tool }) => tool);
}

export function perLeg<Value>(valueOf: (leg: Leg) => Value): Record<Leg, Value> {
  return Object.fromEntries(LEGS.map((leg) => [leg, valueOf(leg)])) as Record<Leg, Value>;
}
