import { pageOf } from '@/lib/platform/paging';
import { previewRegistry } from '@/lib/registries/preview';
import { changeRegistry, createRegistry, readNow, removeRegistry } from '@/lib/registries/registries';
import {
  entryQuerySchema,
  entrySchema,
  listingSchema,
  newRegistrySchema,
  previewInputSchema,
  previewSchema,
  registryChangeSchema,
  registrySchema,
} from '@/lib/registries/schemas';
import { listEntries, listListings, listRegistries } from '@/lib/registries/views';
import { listOf, nothing, operation } from '../operation';

export const registryOperations = {
  'GET /registries': operation({
    summary: 'List the registries that sweeps read, with the last result of each',
    permission: 'settings:manage',
    reply: listOf(registrySchema),
    run: async () => ({ items: await listRegistries() }),
  }),
  'POST /registries': operation({
    summary: 'Add a registry',
    permission: 'settings:manage',
    body: newRegistrySchema,
    reply: registrySchema,
    status: 201,
    run: ({ actor, body }) => createRegistry(actor, body),
  }),
  'PATCH /registries/{id}': operation({
    summary: 'Change or pause a registry',
    permission: 'settings:manage',
    body: registryChangeSchema,
    reply: registrySchema,
    run: ({ actor, id, body }) => changeRegistry(actor, id, body),
  }),
  'DELETE /registries/{id}': operation({
    summary: 'Remove a registry; its servers stay',
    permission: 'settings:manage',
    reply: nothing,
    run: ({ actor, id }) => removeRegistry(actor, id),
  }),
  'POST /registry-previews': operation({
    summary: 'Read a registry and say what it would add, saving nothing',
    permission: 'settings:manage',
    body: previewInputSchema,
    reply: previewSchema,
    run: ({ actor, body }) => previewRegistry(actor, body),
  }),
  'POST /registries/{id}/reads': operation({
    summary: 'Read a registry now, and say how it went',
    permission: 'settings:manage',
    reply: registrySchema,
    run: ({ actor, id }) => readNow(actor, id),
  }),
  'GET /registries/{id}/entries': operation({
    summary: 'List a registry’s entries, each with its server or its problem',
    permission: 'settings:manage',
    query: entryQuerySchema,
    reply: pageOf(entrySchema),
    run: ({ id, query }) => listEntries(id, query),
  }),
  'GET /servers/{id}/listings': operation({
    summary: 'List the registries that list a server',
    permission: 'fleet:read',
    reply: listOf(listingSchema),
    run: async ({ id }) => ({ items: await listListings(id) }),
  }),
};
