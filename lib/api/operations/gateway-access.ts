import { signInStartSchema } from '@/lib/connections/schemas';
import { searchDirectory } from '@/lib/gateway/callers/directory';
import {
  directoryQuerySchema,
  directorySchema,
  gatewayTokenInputSchema,
  gatewayTokenSchema,
  issuedGatewayTokenSchema,
  workloadChangeSchema,
  workloadInputSchema,
  workloadQuerySchema,
  workloadSchema,
} from '@/lib/gateway/callers/schemas';
import { createOwnToken, listOwnTokens, revokeOwnToken } from '@/lib/gateway/callers/tokens';
import {
  addWorkload,
  changeWorkload,
  createWorkloadToken,
  listWorkloads,
  revokeWorkloadToken,
} from '@/lib/gateway/callers/workloads';
import { beginOwnSignIn } from '@/lib/gateway/credentials/own-sign-in';
import {
  ownCredentialInputSchema,
  ownSignInInputSchema,
  sharedCredentialInputSchema,
} from '@/lib/gateway/credentials/schemas';
import { removeGatewayCredential, setGatewayCredential } from '@/lib/gateway/credentials/set-credential';
import { recordOwnGateway } from '@/lib/gateway/enforcement/enforcement';
import { gatewayViewSchema, getGatewayView } from '@/lib/gateway/enforcement/gateway-view';
import { ownGatewayInputSchema } from '@/lib/gateway/enforcement/schemas';
import { pageOf } from '@/lib/platform/paging';
import { listOf, nothing, operation } from '../operation';

export const gatewayAccessOperations = {
  'GET /gateway-tokens': operation({
    summary: 'List one’s gateway tokens',
    permission: 'account:manage',
    reply: listOf(gatewayTokenSchema),
    run: async ({ actor }) => ({ items: await listOwnTokens(actor) }),
  }),
  'POST /gateway-tokens': operation({
    summary: 'Create a gateway token for oneself',
    permission: 'account:manage',
    body: gatewayTokenInputSchema,
    reply: issuedGatewayTokenSchema,
    status: 201,
    run: ({ actor, body }) => createOwnToken(actor, body),
  }),
  'DELETE /gateway-tokens/{id}': operation({
    summary: 'Revoke one of one’s gateway tokens',
    permission: 'account:manage',
    reply: nothing,
    run: ({ actor, id }) => revokeOwnToken(actor, id),
  }),
  'GET /callers': operation({
    summary: 'Find groups, people and workloads for an audience',
    permission: 'callers:manage',
    query: directoryQuerySchema,
    reply: directorySchema,
    run: ({ actor, query }) => searchDirectory(actor, query),
  }),
  'GET /workloads': operation({
    summary: 'List workload identities',
    permission: 'callers:manage',
    query: workloadQuerySchema,
    reply: pageOf(workloadSchema),
    run: ({ actor, query }) => listWorkloads(actor, query),
  }),
  'POST /workloads': operation({
    summary: 'Add a workload identity',
    permission: 'callers:manage',
    body: workloadInputSchema,
    reply: workloadSchema,
    status: 201,
    run: ({ actor, body }) => addWorkload(actor, body),
  }),
  'PATCH /workloads/{id}': operation({
    summary: 'Change or disable a workload identity',
    permission: 'callers:manage',
    body: workloadChangeSchema,
    reply: nothing,
    run: ({ actor, id, body }) => changeWorkload(actor, id, body),
  }),
  'POST /workloads/{id}/tokens': operation({
    summary: 'Create a gateway token for a workload',
    permission: 'callers:manage',
    body: gatewayTokenInputSchema,
    reply: issuedGatewayTokenSchema,
    status: 201,
    run: ({ actor, id, body }) => createWorkloadToken(actor, id, body),
  }),
  'DELETE /workload-tokens/{id}': operation({
    summary: 'Revoke a workload’s gateway token',
    permission: 'callers:manage',
    reply: nothing,
    run: ({ actor, id }) => revokeWorkloadToken(actor, id),
  }),
  'GET /servers/{id}/gateway': operation({
    summary: 'Show how a server’s stage is enforced, its endpoint, audience and credentials',
    permission: 'fleet:read',
    reply: gatewayViewSchema,
    run: ({ actor, id }) => getGatewayView(actor, id),
  }),
  'PUT /servers/{id}/own-gateway': operation({
    summary: 'Record that the company’s own gateway enforces a server’s stage',
    permission: 'settings:manage',
    body: ownGatewayInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => recordOwnGateway(actor, id, body),
  }),
  'PUT /servers/{id}/own-credential': operation({
    summary: 'Set the credential that the gateway uses for one’s own calls',
    permission: 'account:manage',
    body: ownCredentialInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => setGatewayCredential(actor, id, 'own', body),
  }),
  'POST /servers/{id}/own-sign-ins': operation({
    summary: 'Begin an OAuth sign-in that the gateway uses for one’s own calls',
    permission: 'account:manage',
    body: ownSignInInputSchema,
    reply: signInStartSchema,
    status: 201,
    run: ({ actor, id, body }) => beginOwnSignIn(actor, id, body),
  }),
  'DELETE /servers/{id}/own-credential': operation({
    summary: 'Remove one’s own credential or sign-in',
    permission: 'account:manage',
    reply: nothing,
    run: ({ actor, id }) => removeGatewayCredential(actor, id, 'own'),
  }),
  'PUT /servers/{id}/shared-credential': operation({
    summary: 'Set the credential that the gateway shares among the approved audience',
    permission: 'callers:manage',
    body: sharedCredentialInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => setGatewayCredential(actor, id, 'shared', body),
  }),
  'DELETE /servers/{id}/shared-credential': operation({
    summary: 'Remove the shared credential',
    permission: 'callers:manage',
    reply: nothing,
    run: ({ actor, id }) => removeGatewayCredential(actor, id, 'shared'),
  }),
};
