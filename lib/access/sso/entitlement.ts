import { configuredSignIn } from '@/lib/platform/config';
import type { Tx, User } from '@/lib/platform/db';
import { readValue } from '@/lib/settings/stored-values';
import { fieldChanges } from '@/lib/trail/field-changes';
import type { Work } from '@/lib/trail/work';
import { ROLES, type Role } from '../permissions';
import { cutOffAccess, peopleWho } from '../users';
import { audiencesOf, type GroupMapping } from './schemas';

/** What a person's groups give them. */
export interface Entitlement {
  role: Role;
  groups: string[];
  /** Absent while no mapping names a tenant, which leaves it to admins. */
  tenant?: string | null;
}

export async function readMappings(tx: Tx): Promise<GroupMapping[]> {
  return (await readValue<GroupMapping[]>(tx, 'group-mappings')) ?? [];
}

/** Null for someone in no mapped group. */
export function entitlementOf(groups: string[], mappings: GroupMapping[]): Entitlement | null {
  const adminGroups = configuredSignIn().oidc?.adminGroups ?? [];
  const fixed = adminGroups.map((group): GroupMapping => ({ group, role: 'admin', audiences: [], tenant: null }));
  const held = new Set(groups);
  const matches = [...mappings, ...fixed].filter(({ group }) => held.has(group));
  const role = ROLES.find((one) => matches.some((match) => match.role === one));
  if (!role) return null;
  return {
    role,
    groups: [...new Set(matches.flatMap(audiencesOf))].sort(),
    ...(mappings.some(({ tenant }) => tenant) && { tenant: matches.find(({ tenant }) => tenant)?.tenant ?? null }),
  };
}

async function isLastAdmin(tx: Tx, user: User): Promise<boolean> {
  if (user.role !== 'admin' || user.disabledAt) return false;
  return (await tx.user.count({ where: { ...peopleWho('people:manage'), id: { not: user.id } } })) === 0;
}

/** Makes the account agree with its groups. The caller holds the turn for people. */
export async function applyEntitlement(work: Work, user: User, entitlement: Entitlement | null): Promise<void> {
  const { tx, record } = work;
  const { id, email } = user;
  const before = { role: user.role, groups: user.groups, tenant: user.tenant };
  const next = { ...before, ...(entitlement ?? { role: 'viewer', groups: [] }) };
  const isKept = next.role !== 'admin' && (await isLastAdmin(tx, user));
  if (isKept) {
    next.role = 'admin';
    record('user.kept-as-admin', null, { email });
  }
  const changes = fieldChanges(before, next);
  if (changes.length > 0) {
    await tx.user.update({ where: { id }, data: next });
    record('user.changed', null, { email, changes });
  }
  if (entitlement) return;

  // A password would be a way around the provider's decision, but the last admin needs one to repair the mappings.
  if (!isKept) {
    await tx.user.update({ where: { id }, data: { passwordHash: null } });
    await tx.invitation.deleteMany({ where: { email } });
  }
  await cutOffAccess(work, user);
}
