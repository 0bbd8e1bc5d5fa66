import { randomUUID } from 'node:crypto';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { requireOwner } from '@/lib/access/users';
import { resolveAlert } from '@/lib/alerts/raise-alert';
import { now } from '@/lib/platform/clock';
import { db, type Registry, type Tx } from '@/lib/platform/db';
import { AppError, fieldError, found } from '@/lib/platform/errors';
import { takeTurn } from '@/lib/platform/lock';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork } from '@/lib/trail/work';
import { checkAddress } from './check-address';
import { claimRegistry, UNCLAIMED } from './claim';
import { sealCredential } from './credential';
import { alertKeyOf, readRegistry } from './read-registry';
import { dropEntries } from './save-entries';
import type { NewRegistry, RegistryChange, RegistryView } from './schemas';
import { registryView } from './views';

const MAX_REGISTRIES = 50;

async function loadRegistry(tx: Tx, id: string): Promise<Registry> {
  return found(await tx.registry.findUnique({ where: { id } }), 'registry');
}

async function checkName(tx: Tx, id: string, name: string): Promise<void> {
  if ((await tx.registry.count({ where: { name, id: { not: id } } })) === 0) return;
  throw fieldError('name', `There is a registry named ${name} already. Choose another name.`, 'conflict');
}

export async function createRegistry(actor: Actor, input: NewRegistry): Promise<RegistryView> {
  authorize(actor, 'settings:manage');
  const { credential = null, ...fields } = input;
  const { name, kind, url, ownerId } = fields;
  const id = randomUUID();
  return doWork(actor, async ({ tx, record }) => {
    await takeTurn(tx, 'server-names');
    if ((await tx.registry.count()) >= MAX_REGISTRIES) {
      throw new AppError('conflict', `There are ${MAX_REGISTRIES} registries already. Remove one first.`);
    }
    await checkName(tx, id, name);
    await checkAddress(tx, input);
    if (ownerId) await requireOwner(tx, ownerId);
    const ciphertext = sealCredential(id, url, credential);
    record('registry.added', null, { name, kind, url });
    return registryView(await tx.registry.create({ data: { id, ...fields, ciphertext, createdAt: now() } }));
  });
}

export async function changeRegistry(actor: Actor, id: string, change: RegistryChange): Promise<RegistryView> {
  authorize(actor, 'settings:manage');
  const { credential, ...fields } = change;
  return doWork(actor, async (work) => {
    const { tx } = work;
    await takeTurn(tx, 'server-names');
    const before = await loadRegistry(tx, id);
    const { name, url = before.url, ownerId } = fields;
    if (name) await checkName(tx, id, name);
    if (url !== before.url || credential) await checkAddress(tx, { url, credential }, before);
    if (ownerId && ownerId !== before.ownerId) await requireOwner(tx, ownerId);

    const changes = fieldChanges(registryView(before), registryView({ ...before, ...fields }));
    if (credential || (credential === null && before.ciphertext)) {
      changes.push({ field: 'credential', before: null, after: credential ? 'replaced' : 'removed' });
    }
    if (changes.length === 0) return registryView(before);

    const ciphertext = credential === undefined ? undefined : sealCredential(id, url, credential);
    // A read in flight has the old settings, so it loses its claim.
    const data = { ...fields, ciphertext, ...UNCLAIMED, dueAfter: null };
    const registry = await tx.registry.update({ where: { id }, data });
    if (!registry.enabled) await resolveAlert(work, alertKeyOf(id));
    work.record('registry.changed', null, { name: registry.name, changes });
    return registryView(registry);
  });
}

/** The servers that it added stay in the inventory. */
export async function removeRegistry(actor: Actor, id: string): Promise<void> {
  authorize(actor, 'settings:manage');
  await doWork(actor, async (work) => {
    const { tx } = work;
    await takeTurn(tx, 'server-names');
    const registry = await loadRegistry(tx, id);
    await dropEntries(work, registry, await tx.registryEntry.findMany({ where: { registryId: id } }));
    await tx.registry.delete({ where: { id } });
    await resolveAlert(work, alertKeyOf(id));
    work.record('registry.removed', null, { name: registry.name });
  });
}

/** Answers when the read has ended, well or badly. */
export async function readNow(actor: Actor, id: string): Promise<RegistryView> {
  authorize(actor, 'settings:manage');
  const { name } = await loadRegistry(db(), id);
  const claimed = await claimRegistry({ id });
  if (!claimed) throw new AppError('conflict', `${name} is being read already. Wait for that to end.`);
  await readRegistry(claimed, now());
  return registryView(await loadRegistry(db(), id));
}
