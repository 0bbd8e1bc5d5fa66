import { addServer, importServers, planImport } from '@/lib/inventory/add-servers';
import { attachCatalogue } from '@/lib/inventory/attach-catalogue';
import { discardCandidate, editRevision } from '@/lib/inventory/edit-revision';
import { editServer } from '@/lib/inventory/edit-server';
import { getServer } from '@/lib/inventory/get-server';
import { getSnapshot } from '@/lib/inventory/get-snapshot';
import { listServers } from '@/lib/inventory/list-servers';
import {
  addServerSchema,
  credentialInputSchema,
  importInputSchema,
  importOutcomeSchema,
  importPlanSchema,
  importSourceSchema,
  revisionInputSchema,
  savedCatalogueInputSchema,
  serverChangeSchema,
  serverPageSchema,
  serverQuerySchema,
  serverSchema,
  snapshotSchema,
} from '@/lib/inventory/schemas';
import { setCredential } from '@/lib/inventory/set-credential';
import { pageOf } from '@/lib/platform/paging';
import { getRun, listRuns } from '@/lib/runs/list-runs';
import { requestAudit } from '@/lib/runs/request-audit';
import { runQuerySchema, runSchema } from '@/lib/runs/schemas';
import { listOf, nothing, operation } from '../operation';

export const serverOperations = {
  'GET /servers': operation({
    summary: 'List servers',
    permission: 'fleet:read',
    query: serverQuerySchema,
    reply: serverPageSchema,
    run: ({ query }) => listServers(query),
  }),
  'POST /servers': operation({
    summary: 'Add one server and audit it',
    permission: 'servers:add',
    body: addServerSchema,
    reply: serverSchema,
    status: 201,
    run: async ({ actor, body }) => getServer(await addServer(actor, body)),
  }),
  'POST /import-previews': operation({
    summary: 'Show what an import would add, and change nothing',
    permission: 'servers:add',
    body: importSourceSchema,
    largeBody: true,
    reply: importPlanSchema,
    run: ({ actor, body }) => planImport(actor, body),
  }),
  'POST /imports': operation({
    summary: 'Add the servers in a config, a server.json, a saved catalogue or a CSV file',
    permission: 'servers:add',
    body: importInputSchema,
    largeBody: true,
    reply: importOutcomeSchema,
    run: ({ actor, body }) => importServers(actor, body),
  }),
  'GET /servers/{id}': operation({
    summary: 'Get a server with its revisions',
    permission: 'fleet:read',
    reply: serverSchema,
    run: ({ id }) => getServer(id),
  }),
  'PATCH /servers/{id}': operation({
    summary: 'Edit the record or worksheet',
    permission: 'servers:edit',
    body: serverChangeSchema,
    reply: serverSchema,
    run: ({ actor, id, body }) => editServer(actor, id, body).then(() => getServer(id)),
  }),
  'PATCH /servers/{id}/revisions/{revision}': operation({
    summary: 'Edit a revision’s settings; editing the candidate creates it',
    permission: 'servers:edit',
    body: revisionInputSchema,
    reply: serverSchema,
    run: ({ actor, id, revision, body }) => editRevision(actor, id, revision, body).then(() => getServer(id)),
  }),
  'DELETE /servers/{id}/revisions/{revision}': operation({
    summary: 'Discard the candidate',
    permission: 'servers:edit',
    reply: nothing,
    run: ({ actor, id, revision }) => discardCandidate(actor, id, revision),
  }),
  'PUT /servers/{id}/revisions/{revision}/credentials': operation({
    summary: 'Store or remove a credential for audits',
    permission: 'servers:edit',
    body: credentialInputSchema,
    reply: nothing,
    run: ({ actor, id, revision, body }) => setCredential(actor, id, revision, body),
  }),
  'PUT /servers/{id}/revisions/{revision}/catalogue': operation({
    summary: 'Attach or remove a saved catalogue, for a server that cannot be listed live',
    permission: 'servers:edit',
    body: savedCatalogueInputSchema,
    largeBody: true,
    reply: nothing,
    run: ({ actor, id, revision, body }) => attachCatalogue(actor, id, revision, body.file),
  }),
  'GET /snapshots/{id}': operation({
    summary: 'Get a snapshot with its tools',
    permission: 'fleet:read',
    reply: snapshotSchema,
    run: ({ id }) => getSnapshot(id),
  }),
  'GET /servers/{id}/runs': operation({
    summary: 'List a server’s audits, newest first',
    permission: 'fleet:read',
    query: runQuerySchema,
    reply: pageOf(runSchema),
    run: ({ id, query }) => listRuns(id, query),
  }),
  'POST /servers/{id}/runs': operation({
    summary: 'Audit the live revision and the candidate now',
    permission: 'audits:run',
    reply: listOf(runSchema),
    status: 202,
    run: async ({ actor, id }) => ({ items: await requestAudit(actor, id) }),
  }),
  'GET /runs/{id}': operation({
    summary: 'Get an audit and its progress',
    permission: 'fleet:read',
    reply: runSchema,
    run: ({ id }) => getRun(id),
  }),
};
