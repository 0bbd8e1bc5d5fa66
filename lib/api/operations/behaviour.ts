import { getSetup, setSamples, setSeedFile } from '@/lib/behaviour/edit-setup';
import { getBehaviour, listSteps } from '@/lib/behaviour/get-behaviour';
import { authoriseListing, withdrawListing } from '@/lib/behaviour/listing-network';
import {
  behaviourViewSchema,
  listingNetworkInputSchema,
  samplesInputSchema,
  seedFileInputSchema,
  setupViewSchema,
  stepPageSchema,
  stepQuerySchema,
} from '@/lib/behaviour/schemas';
import { testAgain } from '@/lib/behaviour/test-again';
import { runSchema } from '@/lib/runs/schemas';
import { nothing, operation } from '../operation';

export const behaviourOperations = {
  'GET /servers/{id}/revisions/{revision}/behaviour': operation({
    summary: 'Get what a revision did in the sandbox, beside what it declares',
    permission: 'evidence:read',
    reply: behaviourViewSchema,
    run: getBehaviour,
  }),
  'GET /servers/{id}/revisions/{revision}/steps': operation({
    summary: 'List the installs, start-ups and calls of its last test, with their events',
    permission: 'evidence:read',
    query: stepQuerySchema,
    reply: stepPageSchema,
    run: (call) => listSteps(call, call.query),
  }),
  'POST /servers/{id}/revisions/{revision}/tests': operation({
    summary: 'Audit a revision now, and call its tools in the sandbox even if nothing has changed',
    permission: 'audits:run',
    reply: runSchema,
    status: 202,
    run: testAgain,
  }),
  'GET /servers/{id}/revisions/{revision}/test-setup': operation({
    summary: 'Get a revision’s sample arguments and seed files',
    permission: 'evidence:read',
    reply: setupViewSchema,
    run: getSetup,
  }),
  'PUT /servers/{id}/revisions/{revision}/samples': operation({
    summary: 'Set or remove one tool’s sample arguments',
    permission: 'servers:edit',
    body: samplesInputSchema,
    reply: nothing,
    run: (call) => setSamples(call, call.body),
  }),
  'PUT /servers/{id}/revisions/{revision}/seed-files': operation({
    summary: 'Store or remove a file that tests find in the allowed folder',
    permission: 'servers:edit',
    body: seedFileInputSchema,
    largeBody: true,
    reply: nothing,
    run: (call) => setSeedFile(call, call.body),
  }),
  'PUT /servers/{id}/revisions/{revision}/listing-network': operation({
    summary: 'Let a local server reach named hosts while its tools are listed',
    permission: 'network:authorise',
    body: listingNetworkInputSchema,
    reply: nothing,
    run: (call) => authoriseListing(call, call.body),
  }),
  'DELETE /servers/{id}/revisions/{revision}/listing-network': operation({
    summary: 'Take its network for listing away',
    permission: 'servers:edit',
    reply: nothing,
    run: withdrawListing,
  }),
};
