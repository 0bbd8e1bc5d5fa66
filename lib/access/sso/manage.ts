import type { z } from 'zod';
import { configuredSignIn } from '@/lib/platform/config';
import { db } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import { digestOf } from '@/lib/platform/hash';
import { takeTurn } from '@/lib/platform/lock';
import { writeValue } from '@/lib/settings/stored-values';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork, type Work } from '@/lib/trail/work';
import { authorize } from '../authorize';
import type { Actor } from '../permissions';
import { cutOffAccess } from '../users';
import { applyEntitlement, entitlementOf, readMappings } from './entitlement';
import { redirectUri } from './provider';
import type { GroupMapping, groupMappingsInputSchema, SingleSignOn } from './schemas';

export async function describeSso(actor: Actor): Promise<SingleSignOn> {
  authorize(actor, 'people:manage');
  const { oidc, passwords } = configuredSignIn();
  const mappings = await readMappings(db());
  const provider = oidc && {
    issuer: oidc.issuer,
    clientId: oidc.clientId,
    groupsClaim: oidc.groupsClaim,
    adminGroups: oidc.adminGroups,
  };
  return { provider, redirectUri: redirectUri(), passwords, mappings, basis: digestOf(mappings) };
}

/** Goes by the groups that each person had at their last sign-in, and touches only those whom the change concerns. */
async function applyToEveryone(work: Work, before: GroupMapping[], after: GroupMapping[]): Promise<void> {
  const { oidc } = configuredSignIn();
  if (!oidc) return;
  for (const { user, issuer, groups } of await work.tx.identity.findMany({ include: { user: true } })) {
    if (new URL(issuer).href !== new URL(oidc.issuer).href) continue;
    const entitlement = entitlementOf(groups, after);
    if (digestOf(entitlement) === digestOf(entitlementOf(groups, before))) continue;
    // Whoever saves stays an admin, so there is always one.
    if (user.id === work.author.id && entitlement?.role !== 'admin') {
      throw new AppError('conflict', 'This would take your own admin role away. Ask another admin to make the change.');
    }
    await applyEntitlement(work, user, entitlement);
  }
}

export async function setMappings(actor: Actor, input: z.output<typeof groupMappingsInputSchema>): Promise<void> {
  authorize(actor, 'people:manage');
  await doWork(actor, async (work) => {
    await takeTurn(work.tx, 'people');
    const before = await readMappings(work.tx);
    if (input.basis && input.basis !== digestOf(before)) {
      throw new AppError('conflict', 'Someone has changed the mappings meanwhile. Reload, and make your change again.');
    }
    if (digestOf(before) === digestOf(input.mappings)) return;

    await writeValue(work.tx, 'group-mappings', input.mappings);
    const byGroup = (all: GroupMapping[]): object => Object.fromEntries(all.map(({ group, ...rest }) => [group, rest]));
    work.record('group-mappings.changed', null, { changes: fieldChanges(byGroup(before), byGroup(input.mappings)) });
    await applyToEveryone(work, before, input.mappings);
  });
}

/** For a person whose identity was made anew. Their next sign-in links the account again. */
export async function unlinkUser(actor: Actor, id: string): Promise<void> {
  authorize(actor, 'people:manage');
  if (id === actor.id) throw new AppError('conflict', 'Ask another admin to unlink you.');
  await doWork(actor, async (work) => {
    await takeTurn(work.tx, 'people');
    const user = found(await work.tx.user.findFirst({ where: { id, identity: { isNot: null } } }), 'linked person');
    await work.tx.identity.delete({ where: { userId: id } });
    work.record('user.unlinked', null, { email: user.email });
    await cutOffAccess(work, user);
  });
}
