import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { db, type Tx } from '@/lib/platform/db';
import { fieldError } from '@/lib/platform/errors';
import type { Ref } from '@/lib/platform/fields';
import { containing } from '@/lib/platform/paging';
import type { Admits } from './audience';
import type { Directory, directoryQuerySchema } from './schemas';

const MATCHES = 8;
const ref = { id: true, name: true } as const;
const orderBy = { name: 'asc' } as const;

/** The first few groups, people and workloads that an audience could name. */
export async function searchDirectory(actor: Actor, { q }: z.output<typeof directoryQuerySchema>): Promise<Directory> {
  authorize(actor, 'callers:manage');
  const name = containing(q);
  const some = { orderBy, take: MATCHES };
  const [groups, people, workloads] = await Promise.all([
    db().$queryRaw<{ name: string }[]>`
      SELECT name FROM (SELECT unnest(groups) AS name FROM "User" UNION SELECT unnest(groups) FROM "Workload") known
      WHERE strpos(name, ${q.toLowerCase()}) > 0 ORDER BY name LIMIT ${MATCHES}`,
    db().user.findMany({
      where: { disabledAt: null, OR: [{ name }, { email: name }] },
      select: { ...ref, email: true },
      ...some,
    }),
    db().workload.findMany({ where: { disabledAt: null, synthetic: false, name }, select: ref, ...some }),
  ]);
  return { groups: groups.map((group) => group.name), people, workloads };
}

/** The people and workloads that an audience names. */
export async function namedIn(tx: Tx, admits: Admits): Promise<{ people: Ref[]; workloads: Ref[] }> {
  const { people, workloads } = admits;
  const select = ref;
  return {
    people: people.length > 0 ? await tx.user.findMany({ where: { id: { in: people } }, select, orderBy }) : [],
    workloads:
      workloads.length > 0
        ? await tx.workload.findMany({ where: { id: { in: workloads }, synthetic: false }, select, orderBy })
        : [],
  };
}

/** A group needs no members yet, but an id that is nobody's is a slip. */
export async function requireKnown(tx: Tx, admits: Admits): Promise<void> {
  const { people, workloads } = await namedIn(tx, admits);
  if (people.length === admits.people.length && workloads.length === admits.workloads.length) return;
  const message = 'The audience names a person or workload that cannot be in it. Take ids from /api/v1/callers.';
  throw fieldError('admits', message);
}
