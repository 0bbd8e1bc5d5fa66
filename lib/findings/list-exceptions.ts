import type { z } from 'zod';
import { db } from '@/lib/platform/db';
import { pageArgs, toPage, type Page } from '@/lib/platform/paging';
import type { exceptionQuerySchema, ExceptionView } from './schemas';
import { EXCEPTION_INCLUDE, exceptionView } from './views';

export async function listExceptions(query: z.output<typeof exceptionQuerySchema>): Promise<Page<ExceptionView>> {
  const endedAt = query.active === undefined ? undefined : query.active ? null : { not: null };
  const where = { serverId: query.serverId, endedAt };
  const [exceptions, total] = await Promise.all([
    db().exception.findMany({
      where,
      include: EXCEPTION_INCLUDE,
      orderBy: [{ expiresAt: 'asc' }, { id: 'asc' }],
      ...pageArgs(query),
    }),
    db().exception.count({ where }),
  ]);
  return toPage(exceptions, total, query, exceptionView);
}
