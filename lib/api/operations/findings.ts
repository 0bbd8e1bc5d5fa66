import { acknowledgeFinding, commentOnFinding } from '@/lib/findings/answer-finding';
import { listExceptions } from '@/lib/findings/list-exceptions';
import { getFinding, listFindings } from '@/lib/findings/list-findings';
import { revokeException } from '@/lib/findings/revoke-exception';
import { listRules } from '@/lib/findings/rule-views';
import {
  acknowledgeInputSchema,
  commentInputSchema,
  exceptionQuerySchema,
  exceptionSchema,
  falsePositiveInputSchema,
  findingExceptionInputSchema,
  findingPageSchema,
  findingQuerySchema,
  findingSchema,
  ruleSchema,
} from '@/lib/findings/schemas';
import { acceptFinding, markFalsePositive, reopenFinding } from '@/lib/findings/triage-finding';
import { reasonInputSchema } from '@/lib/approvals/schemas';
import { pageOf } from '@/lib/platform/paging';
import { listOf, nothing, operation } from '../operation';

export const findingOperations = {
  'GET /findings': operation({
    summary: 'List findings',
    permission: 'fleet:read',
    query: findingQuerySchema,
    reply: findingPageSchema,
    run: ({ query }) => listFindings(query),
  }),
  'GET /findings/{id}': operation({
    summary: 'Get a finding with its evidence and history',
    permission: 'fleet:read',
    reply: findingSchema,
    run: ({ actor, id }) => getFinding(actor, id),
  }),
  'POST /findings/{id}/acknowledgements': operation({
    summary: 'Acknowledge a finding',
    permission: 'findings:answer',
    body: acknowledgeInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => acknowledgeFinding(actor, id, body.note),
  }),
  'POST /findings/{id}/comments': operation({
    summary: 'Comment on a finding',
    permission: 'findings:answer',
    body: commentInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => commentOnFinding(actor, id, body.text),
  }),
  'POST /findings/{id}/exceptions': operation({
    summary: 'Accept a finding’s risk until a date',
    permission: 'findings:triage',
    body: findingExceptionInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => acceptFinding(actor, id, body),
  }),
  'POST /findings/{id}/false-positives': operation({
    summary: 'Mark a finding as a false positive',
    permission: 'findings:triage',
    body: falsePositiveInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => markFalsePositive(actor, id, body),
  }),
  'POST /findings/{id}/reopenings': operation({
    summary: 'Undo a finding’s triage',
    permission: 'findings:triage',
    body: reasonInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => reopenFinding(actor, id, body.reason),
  }),
  'GET /exceptions': operation({
    summary: 'List exceptions, soonest to expire first',
    permission: 'fleet:read',
    query: exceptionQuerySchema,
    reply: pageOf(exceptionSchema),
    run: ({ query }) => listExceptions(query),
  }),
  'DELETE /exceptions/{id}': operation({
    summary: 'Revoke an exception',
    permission: 'findings:triage',
    reply: nothing,
    run: ({ actor, id }) => revokeException(actor, id),
  }),
  'GET /rules': operation({
    summary: 'List the rules, with why each matters and its remedy',
    permission: 'fleet:read',
    reply: listOf(ruleSchema),
    run: async () => ({ items: await listRules() }),
  }),
};
