import type { z } from 'zod';
import { APPROVAL_INCLUDE } from '@/lib/inventory/load-server';
import { db } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { oneOf, pageArgs, toPage, type Page, type PageQuery } from '@/lib/platform/paging';
import type { ApprovalView, requestQuerySchema, RequestView } from './schemas';
import { approvalView, REQUEST_INCLUDE, requestView } from './views';

export async function listApprovals(serverId: string, query: PageQuery): Promise<Page<ApprovalView>> {
  const server = found(await db().server.findUnique({ where: { id: serverId } }), 'server');
  const where = { serverId };
  const [approvals, total] = await Promise.all([
    db().approval.findMany({ where, include: APPROVAL_INCLUDE, orderBy: { id: 'desc' }, ...pageArgs(query) }),
    db().approval.count({ where }),
  ]);
  return toPage(approvals, total, query, (approval) => approvalView(approval, server.approvalId));
}

export async function listRequests(query: z.output<typeof requestQuerySchema>): Promise<Page<RequestView>> {
  const where = { serverId: query.serverId, status: oneOf(query.status) };
  const [requests, total] = await Promise.all([
    db().stageRequest.findMany({ where, include: REQUEST_INCLUDE, orderBy: { id: 'desc' }, ...pageArgs(query) }),
    db().stageRequest.count({ where }),
  ]);
  return toPage(requests, total, query, requestView);
}
