import type { Actor, Permission } from '@/lib/access/permissions';
import { adoptServers } from '@/lib/approvals/adopt-servers';
import { approveRequest } from '@/lib/approvals/approve-request';
import { rejectRequest, requestChanges, withdrawRequest } from '@/lib/approvals/decline-request';
import { rejectServer, retireServer } from '@/lib/approvals/end-server';
import { exceptRow } from '@/lib/approvals/except-row';
import { getDecision } from '@/lib/approvals/get-decision';
import { listApprovals, listRequests } from '@/lib/approvals/list-approvals';
import { listRejections } from '@/lib/approvals/rejections';
import { requestStage } from '@/lib/approvals/request-stage';
import { rollBack } from '@/lib/approvals/roll-back';
import {
  adoptionInputSchema,
  adoptionResultSchema,
  approvalSchema,
  approveInputSchema,
  approveResultSchema,
  decisionQuerySchema,
  decisionSchema,
  reasonInputSchema,
  rejectionSchema,
  requestInputSchema,
  requestQuerySchema,
  requestSchema,
  rollbackInputSchema,
  signOffInputSchema,
} from '@/lib/approvals/schemas';
import { signOffRow } from '@/lib/approvals/sign-off-row';
import { reinstateServer, suspendServer } from '@/lib/approvals/suspend-server';
import { rowExceptionInputSchema } from '@/lib/findings/schemas';
import { pageOf, pageQuerySchema } from '@/lib/platform/paging';
import { nothing, operation } from '../operation';

/** An action that takes nothing but a reason. */
function withReason(
  summary: string,
  permission: Permission,
  act: (actor: Actor, id: string, reason: string) => Promise<void>,
) {
  return operation({
    summary,
    permission,
    body: reasonInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => act(actor, id, body.reason),
  });
}

export const approvalOperations = {
  'GET /servers/{id}/decision': operation({
    summary: 'Compute the release decision table',
    permission: 'fleet:read',
    query: decisionQuerySchema,
    reply: decisionSchema,
    run: ({ actor, id, query }) => getDecision(actor, id, query),
  }),
  'POST /servers/{id}/sign-offs': operation({
    summary: 'Mark a table row as reviewed',
    permission: 'stages:decide',
    body: signOffInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => signOffRow(actor, id, body),
  }),
  'POST /servers/{id}/exceptions': operation({
    summary: 'Accept the risk of an unmet table row until a date',
    permission: 'findings:triage',
    body: rowExceptionInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => exceptRow(actor, id, body),
  }),
  'POST /servers/{id}/requests': operation({
    summary: 'Request the next stage, or re-approval at the current one',
    permission: 'stages:request',
    body: requestInputSchema,
    reply: requestSchema,
    status: 201,
    run: ({ actor, id, body }) => requestStage(actor, id, body),
  }),
  'GET /requests': operation({
    summary: 'List stage requests, newest first',
    permission: 'fleet:read',
    query: requestQuerySchema,
    reply: pageOf(requestSchema),
    run: ({ query }) => listRequests(query),
  }),
  'POST /requests/{id}/approvals': operation({
    summary: 'Approve a request, on the table that was read',
    permission: 'stages:decide',
    body: approveInputSchema,
    reply: approveResultSchema,
    run: ({ actor, id, body }) => approveRequest(actor, id, body),
  }),
  'POST /requests/{id}/change-requests': withReason('Send a request back for changes', 'stages:decide', requestChanges),
  'POST /requests/{id}/rejections': withReason(
    'Reject a request: a candidate is discarded, a live revision’s server is rejected',
    'stages:decide',
    rejectRequest,
  ),
  'DELETE /requests/{id}': operation({
    summary: 'Withdraw a request',
    permission: 'stages:request',
    reply: nothing,
    run: ({ actor, id }) => withdrawRequest(actor, id),
  }),
  'GET /servers/{id}/approvals': operation({
    summary: 'List a server’s approvals, newest first',
    permission: 'fleet:read',
    query: pageQuerySchema,
    reply: pageOf(approvalSchema),
    run: ({ id, query }) => listApprovals(id, query),
  }),
  'GET /servers/{id}/rejections': operation({
    summary: 'List the rejections of a server and its candidates, newest first',
    permission: 'fleet:read',
    query: pageQuerySchema,
    reply: pageOf(rejectionSchema),
    run: ({ actor, id, query }) => listRejections(actor, id, query),
  }),
  'POST /servers/{id}/suspensions': withReason('Suspend a server at once', 'stages:suspend', suspendServer),
  'POST /servers/{id}/reinstatements': withReason(
    'Return a suspended server to its stage, or a rejected or retired one to intake',
    'stages:decide',
    reinstateServer,
  ),
  'POST /servers/{id}/rejections': withReason('Reject a server; its evidence stays', 'stages:decide', rejectServer),
  'POST /servers/{id}/retirements': withReason('Retire a server that is no longer used', 'stages:decide', retireServer),
  'POST /servers/{id}/rollbacks': operation({
    summary: 'Roll back to an earlier approval, a lower stage or fewer tools',
    permission: 'stages:decide',
    body: rollbackInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => rollBack(actor, id, body),
  }),
  'POST /adoptions': operation({
    summary: 'Adopt servers that are already in use, with provisional approvals',
    permission: 'stages:decide',
    body: adoptionInputSchema,
    reply: adoptionResultSchema,
    run: ({ actor, body }) => adoptServers(actor, body),
  }),
};
