import { decideHeldCall } from '@/lib/gateway/held/decide-held-call';
import { getHeldCall, listHeldCalls } from '@/lib/gateway/held/read-held-calls';
import { heldCallSchema, heldDecisionSchema, heldQuerySchema, heldSummarySchema } from '@/lib/gateway/held/schemas';
import { getRules, saveRules } from '@/lib/gateway/rules/edit-rules';
import { rulesInputSchema, rulesViewSchema } from '@/lib/gateway/rules/schemas';
import { pageOf } from '@/lib/platform/paging';
import { operation } from '../operation';

export const gatewayControlOperations = {
  'GET /servers/{id}/gateway-rules': operation({
    summary: 'Show the limits, allow-lists and checks that the gateway applies to a server',
    permission: 'fleet:read',
    reply: rulesViewSchema,
    run: ({ actor, id }) => getRules(actor, id),
  }),
  'PUT /servers/{id}/gateway-rules': operation({
    summary: 'Save a new version of a server’s gateway rules',
    permission: 'gateway-rules:edit',
    body: rulesInputSchema,
    reply: rulesViewSchema,
    run: ({ actor, id, body }) => saveRules(actor, id, body),
  }),
  'GET /held-calls': operation({
    summary: 'List calls held for a person: all for a reviewer, otherwise one’s own',
    permission: 'held-calls:read',
    query: heldQuerySchema,
    reply: pageOf(heldSummarySchema),
    run: ({ actor, query }) => listHeldCalls(actor, query),
  }),
  'GET /held-calls/{id}': operation({
    summary: 'Show a held call, with its payload while it can still be made',
    permission: 'held-calls:read',
    reply: heldCallSchema,
    run: ({ actor, id }) => getHeldCall(actor, id),
  }),
  'POST /held-calls/{id}/decisions': operation({
    summary: 'Approve a held call once, or decline it',
    permission: 'held-calls:decide',
    body: heldDecisionSchema,
    reply: heldCallSchema,
    run: ({ actor, id, body }) => decideHeldCall(actor, id, body),
  }),
};
