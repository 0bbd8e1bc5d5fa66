import { batchSchema, receiptSchema, sourceInputSchema, sourceSchema } from '@/lib/calls/intake/schemas';
import { listSources, removeSource, saveSource } from '@/lib/calls/intake/sources';
import { takeEvents } from '@/lib/calls/intake/take-events';
import { investigate } from '@/lib/calls/investigate';
import { listEvents } from '@/lib/calls/list-events';
import { createMark, listMarks } from '@/lib/calls/marks';
import {
  callEventViewSchema,
  callQuerySchema,
  investigationQuerySchema,
  investigationSchema,
  markSchema,
} from '@/lib/calls/schemas';
import { pageOf } from '@/lib/platform/paging';
import { listOf, nothing, operation } from '../operation';

export const callOperations = {
  'GET /call-events': operation({
    summary: 'List the call log, newest first. The total stops at 10,000',
    permission: 'calls:read',
    query: callQuerySchema,
    reply: pageOf(callEventViewSchema),
    run: ({ actor, query }) => listEvents(actor, query),
  }),
  'GET /investigations': operation({
    summary: 'Follow one trace or session, with the authority behind its calls',
    permission: 'calls:read',
    query: investigationQuerySchema,
    reply: investigationSchema,
    run: ({ actor, query }) => investigate(actor, query),
  }),
  'GET /servers/{id}/test-calls': operation({
    summary: 'Show the latest marked test calls, and whether the log has them',
    permission: 'calls:read',
    reply: listOf(markSchema),
    run: ({ actor, id }) => listMarks(actor, id),
  }),
  'POST /servers/{id}/test-calls': operation({
    summary: 'Get a trace id to mark a test call with',
    permission: 'evidence:add',
    reply: markSchema,
    status: 201,
    run: ({ actor, id }) => createMark(actor, id),
  }),
  'GET /call-sources': operation({
    summary: 'List the other gateways that send events',
    permission: 'settings:manage',
    reply: listOf(sourceSchema),
    run: ({ actor }) => listSources(actor),
  }),
  'POST /call-sources': operation({
    summary: 'Add a gateway that sends events, with its field mapping',
    permission: 'settings:manage',
    body: sourceInputSchema,
    reply: sourceSchema,
    status: 201,
    run: ({ actor, body }) => saveSource(actor, null, body),
  }),
  'PUT /call-sources/{id}': operation({
    summary: 'Change a source’s mapping, or how long it may be silent',
    permission: 'settings:manage',
    body: sourceInputSchema,
    reply: sourceSchema,
    run: ({ actor, id, body }) => saveSource(actor, id, body),
  }),
  'DELETE /call-sources/{id}': operation({
    summary: 'Remove a source. Its events stay',
    permission: 'settings:manage',
    reply: nothing,
    run: ({ actor, id }) => removeSource(actor, id),
  }),
  'POST /call-sources/{id}/events': operation({
    summary: 'Take a batch of another gateway’s events',
    permission: 'calls:send',
    body: batchSchema,
    largeBody: true,
    reply: receiptSchema,
    run: ({ actor, id, body }) => takeEvents(actor, id, body.events),
  }),
};
