import type { Prisma } from '@/lib/platform/db';
import type { Ref } from '@/lib/platform/fields';

const NAMESPACE = 'internal.gatehouse/';
const ID_TAIL = 12;

/** server.json takes few signs in a name. One that loses any gets the end of its id, to stay apart from the rest. */
export function publishedName({ id, name }: Ref): string {
  const plain = name.replace(/[^\w.-]+/g, '-');
  if (plain === name) return NAMESPACE + name;
  return NAMESPACE + [plain.replace(/^-+|-+$/g, ''), id.slice(-ID_TAIL)].filter(Boolean).join('-');
}

/** The few servers that could be published under this name. */
export function candidatesFor(published: string): Prisma.ServerWhereInput {
  const [, name] = /^[^/]+\/([\w.-]+)$/.exec(published) ?? [];
  if (!name) return { id: { in: [] } };
  const tail = name.slice(-ID_TAIL);
  return { OR: [{ name }, ...(tail.length === ID_TAIL ? [{ id: { endsWith: tail } }] : [])] };
}
