import { z } from 'zod';
import { idField, requiredText } from '@/lib/platform/fields';
import type { Caller } from './caller';

/** In lower case, so that "Support" and "support" are one group. */
const groupField = requiredText(200).toLowerCase();

export const groupsField = z
  .array(groupField)
  .max(200, 'Give at most 200 groups.')
  .overwrite((groups) => [...new Set(groups)].sort());
export const tenantField = requiredText(200).nullable();

const setOf = (item: z.ZodString) => z.array(item).max(500, 'Name at most 500. Use a group for more.').default([]);

/** The part of an approval's terms that the gateway enforces. The server's owner is let in besides. */
export const admitsSchema = z.strictObject({
  everyone: z.boolean().default(false).describe('Every person and workload that has a gateway token.'),
  groups: setOf(groupField),
  people: setOf(idField),
  workloads: setOf(idField),
});
export type Admits = z.output<typeof admitsSchema>;

export interface Audience extends Admits {
  serverId: string;
  ownerId: string | null;
}

export function defaultAdmits(stage: string): Admits {
  return { everyone: stage === 'production', groups: [], people: [], workloads: [] };
}

/** One spelling for each audience, so that two approvers' choices can be compared. */
export function normalAdmits({ everyone, groups, people, workloads }: Admits): Admits {
  const tidy = (names: string[]): string[] => (everyone ? [] : [...new Set(names)].sort());
  return { everyone, groups: tidy(groups), people: tidy(people), workloads: tidy(workloads) };
}

/** An approval that names nobody has its stage's default. */
export function admitsOf({ stage, admits }: { stage: string; admits?: unknown }): Admits {
  return (admits as Admits | null | undefined) ?? defaultAdmits(stage);
}

/** Lets in nobody whom either leaves out. */
export function narrowerOf(a: Admits, b: Admits): Admits {
  if (a.everyone || b.everyone) return a.everyone ? b : a;
  const inBoth = (key: 'groups' | 'people' | 'workloads'): string[] => a[key].filter((one) => b[key].includes(one));
  return { everyone: false, groups: inBoth('groups'), people: inBoth('people'), workloads: inBoth('workloads') };
}

export function audienceOf(
  server: { id: string; ownerId: string | null },
  approval: { stage: string; admits: unknown },
): Audience {
  return { ...admitsOf(approval), serverId: server.id, ownerId: server.ownerId };
}

export function isInAudience(
  caller: Pick<Caller, 'kind' | 'id' | 'groups' | 'synthetic' | 'passes'>,
  audience: Audience,
): boolean {
  if (caller.synthetic) return caller.passes.includes(audience.serverId);
  if (audience.everyone || caller.groups.some((group) => audience.groups.includes(group))) return true;
  return caller.kind === 'person'
    ? caller.id === audience.ownerId || audience.people.includes(caller.id)
    : audience.workloads.includes(caller.id);
}
