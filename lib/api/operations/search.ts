import { matchSchema, searchQuerySchema } from '@/lib/search/schemas';
import { search } from '@/lib/search/search';
import { listOf, operation } from '../operation';

export const searchOperations = {
  'GET /search': operation({
    summary: 'Search all that the caller may see, for the best few of each kind',
    permission: 'fleet:read',
    query: searchQuerySchema,
    reply: listOf(matchSchema),
    run: async ({ actor, query }) => ({ items: await search(actor, query) }),
  }),
};
