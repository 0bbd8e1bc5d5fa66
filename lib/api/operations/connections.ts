import { beginSignIn, completeSignIn } from '@/lib/connections/browser-sign-in';
import { connect, disconnect } from '@/lib/connections/connect';
import { setCardKeys, setCases, setPermits } from '@/lib/connections/edit-setup';
import { getAccess } from '@/lib/connections/get-access';
import {
  accessViewSchema,
  cardKeysInputSchema,
  casesInputSchema,
  completionInputSchema,
  completionSchema,
  connectionInputSchema,
  disconnectionInputSchema,
  permitsInputSchema,
  signInInputSchema,
  signInStartSchema,
} from '@/lib/connections/schemas';
import { ownSignIn } from '@/lib/gateway/credentials/own-sign-in';
import { nothing, operation } from '../operation';

export const connectionOperations = {
  'GET /servers/{id}/revisions/{revision}/access': operation({
    summary: 'Get a revision’s sign-in, test identities, set-up, probes and authorization matrix',
    permission: 'evidence:read',
    reply: accessViewSchema,
    run: getAccess,
  }),
  'POST /servers/{id}/revisions/{revision}/sign-ins': operation({
    summary: 'Begin an OAuth sign-in in the browser, for audits or for a test identity',
    permission: 'servers:connect',
    body: signInInputSchema,
    reply: signInStartSchema,
    status: 201,
    run: (call) => beginSignIn(call, call.body),
  }),
  'POST /sign-in-completions': operation({
    summary: 'Finish a sign-in that this session began',
    permission: 'account:manage',
    body: completionInputSchema,
    reply: completionSchema,
    run: ({ actor, body }) => completeSignIn(actor, body.query, ownSignIn),
  }),
  'POST /servers/{id}/revisions/{revision}/connections': operation({
    summary: 'Connect with client credentials, or add a test identity with static headers',
    permission: 'servers:edit',
    body: connectionInputSchema,
    reply: nothing,
    run: (call) => connect(call, call.body),
  }),
  'POST /servers/{id}/revisions/{revision}/disconnections': operation({
    summary: 'Forget and revoke the sign-in for audits, or a test identity',
    permission: 'servers:edit',
    body: disconnectionInputSchema,
    reply: nothing,
    run: (call) => disconnect(call, call.body),
  }),
  'PUT /servers/{id}/revisions/{revision}/access-permits': operation({
    summary: 'Record an address as public or as a test instance, and opt in to probes that change something',
    permission: 'access:vouch',
    body: permitsInputSchema,
    reply: nothing,
    run: (call) => setPermits(call, call.body),
  }),
  'PUT /servers/{id}/access-cases': operation({
    summary: 'Set the cases of the authorization matrix',
    permission: 'servers:edit',
    body: casesInputSchema,
    reply: nothing,
    run: (call) => setCases(call, call.body),
  }),
  'PUT /servers/{id}/card-keys': operation({
    summary: 'Pin the public keys that may sign an agent card',
    permission: 'access:vouch',
    body: cardKeysInputSchema,
    reply: nothing,
    run: (call) => setCardKeys(call, call.body),
  }),
};
