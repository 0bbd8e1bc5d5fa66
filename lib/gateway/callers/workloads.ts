import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { requireOwner } from '@/lib/access/users';
import { now } from '@/lib/platform/clock';
import { db, type Prisma, type Tx } from '@/lib/platform/db';
import { AppError, fieldError, found } from '@/lib/platform/errors';
import { takeTurn } from '@/lib/platform/lock';
import { containing, pageArgs, toPage, type Page } from '@/lib/platform/paging';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork } from '@/lib/trail/work';
import type { workloadChangeSchema, workloadInputSchema, workloadQuerySchema, WorkloadView } from './schemas';
import { SYNTHETIC_NAME } from './synthetic-identity';
import { gatewayTokenView, issueToken, revokeTokens, type IssuedToken, type TokenInput } from './tokens';

const include = { owner: true, tokens: { orderBy: { createdAt: 'desc' } } } as const;
type Loaded = Prisma.WorkloadGetPayload<{ include: typeof include }>;

function workloadView({ id, name, description, groups, tenant, synthetic, owner, ...rest }: Loaded): WorkloadView {
  return {
    ...{ id, name, description, groups, tenant, synthetic },
    owner: owner && { id: owner.id, name: owner.name, disabled: owner.disabledAt !== null },
    disabled: rest.disabledAt !== null,
    tokens: rest.tokens.map(gatewayTokenView),
    createdAt: rest.createdAt.toISOString(),
  };
}

async function lockWorkload(tx: Tx, id: string): Promise<Loaded> {
  await takeTurn(tx, 'workloads');
  return found(await tx.workload.findUnique({ where: { id }, include }), 'workload');
}

export async function listWorkloads(
  actor: Actor,
  query: z.output<typeof workloadQuerySchema>,
): Promise<Page<WorkloadView>> {
  authorize(actor, 'callers:manage');
  const where = query.q ? { name: containing(query.q) } : {};
  const [rows, total] = await Promise.all([
    db().workload.findMany({ where, include, orderBy: { name: 'asc' }, ...pageArgs(query) }),
    db().workload.count({ where }),
  ]);
  return toPage(rows, total, query, workloadView);
}

export async function addWorkload(actor: Actor, input: z.output<typeof workloadInputSchema>): Promise<WorkloadView> {
  authorize(actor, 'callers:manage');
  const { name, groups, tenant } = input;
  return doWork(actor, async ({ tx, record }) => {
    await takeTurn(tx, 'workloads');
    const owner = await requireOwner(tx, input.ownerId);
    if (name === SYNTHETIC_NAME || (await tx.workload.count({ where: { name } })) > 0) {
      throw fieldError('name', `A workload is called ${name} already. Choose another name.`, 'conflict');
    }
    record('workload.added', null, { name, owner: owner.email, groups, tenant });
    return workloadView(await tx.workload.create({ data: { ...input, createdAt: now() }, include }));
  });
}

export async function changeWorkload(
  actor: Actor,
  id: string,
  { ownerId, ...input }: z.output<typeof workloadChangeSchema>,
): Promise<void> {
  authorize(actor, 'callers:manage');
  await doWork(actor, async (work) => {
    const { name, description, groups, tenant, owner, synthetic, disabledAt } = await lockWorkload(work.tx, id);
    if (synthetic && (ownerId || input.groups?.length)) {
      throw new AppError(
        'conflict',
        'The synthetic identity has no owner or groups. Its tasks decide what it may call.',
      );
    }
    const nextOwner = ownerId && ownerId !== owner?.id ? await requireOwner(work.tx, ownerId) : owner;
    const before = { description, groups, tenant, disabled: disabledAt !== null, owner: owner?.email ?? null };
    const next = { ...before, ...input, owner: nextOwner?.email ?? null };
    const changes = fieldChanges(before, next);
    if (changes.length === 0) return;

    const { disabled, owner: _, ...fields } = next;
    const data = { ...fields, ownerId, disabledAt: disabled ? (disabledAt ?? now()) : null };
    await work.tx.workload.update({ where: { id }, data });
    work.record('workload.changed', null, { name, changes });
    if (disabled) await revokeTokens(work, { workloadId: id });
  });
}

export async function createWorkloadToken(actor: Actor, id: string, input: TokenInput): Promise<IssuedToken> {
  authorize(actor, 'callers:manage');
  return doWork(actor, async (work) => {
    const { name, synthetic, disabledAt } = await lockWorkload(work.tx, id);
    // Its calls are left out of usage, so nobody may borrow its name.
    if (synthetic) throw new AppError('conflict', 'Only Gatehouse’s workers hold tokens of the synthetic identity.');
    if (disabledAt) throw new AppError('conflict', `${name} is disabled. Enable it first.`);
    return issueToken(work, { workloadId: id }, name, input);
  });
}

export async function revokeWorkloadToken(actor: Actor, id: string): Promise<void> {
  authorize(actor, 'callers:manage');
  const where = { id, workloadId: { not: null } };
  await doWork(actor, async (work) => found((await revokeTokens(work, where)) || null, 'token'));
}
