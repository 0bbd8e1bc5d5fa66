import { can, type Actor } from '@/lib/access/permissions';
import { peopleWho } from '@/lib/access/users';
import { db } from '@/lib/platform/db';
import { containing } from '@/lib/platform/paging';
import type { Found, SearchQuery } from './schemas';

/** Only an admin may learn addresses and roles. Everyone else finds those who can own a server, by name. */
export async function findPeople({ q, limit }: SearchQuery, actor: Actor): Promise<Found[]> {
  const manages = can(actor, 'people:manage');
  const named = { name: containing(q) };
  const people = await db().user.findMany({
    where: manages ? { OR: [named, { email: containing(q) }] } : { ...named, ...peopleWho('servers:edit') },
    select: { id: true, name: true, email: true, role: true },
    orderBy: { name: 'asc' },
    take: limit,
  });
  return people.map(({ id, name, email, role }) =>
    manages
      ? { title: name, detail: `${email} · ${role}`, path: `/people?${new URLSearchParams({ q: email })}` }
      : { title: name, detail: 'Their servers', path: `/servers?ownerId=${id}` },
  );
}

export async function findWorkloads({ q, limit }: SearchQuery, actor: Actor): Promise<Found[]> {
  if (!can(actor, 'callers:manage')) return [];
  const workloads = await db().workload.findMany({
    where: { name: containing(q) },
    orderBy: { name: 'asc' },
    take: limit,
  });
  return workloads.map(({ name, description }) => ({
    title: name,
    detail: description,
    path: `/workloads?${new URLSearchParams({ q: name })}`,
  }));
}
