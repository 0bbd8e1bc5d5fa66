import { changeChannel, createChannel, listChannels, removeChannel } from '@/lib/alerts/channels';
import { listDeliveries, retryDelivery, testChannel } from '@/lib/alerts/deliveries';
import {
  channelChangeSchema,
  channelSchema,
  createdChannelSchema,
  deliveryQuerySchema,
  deliverySchema,
  newChannelSchema,
} from '@/lib/alerts/schemas';
import { pageOf } from '@/lib/platform/paging';
import { listOf, nothing, operation } from '../operation';

export const alertOperations = {
  'GET /alert-channels': operation({
    summary: 'List the channels that alerts are sent to',
    permission: 'settings:manage',
    reply: listOf(channelSchema),
    run: async () => ({ items: await listChannels() }),
  }),
  'POST /alert-channels': operation({
    summary: 'Add a channel',
    permission: 'settings:manage',
    body: newChannelSchema,
    reply: createdChannelSchema,
    status: 201,
    run: ({ actor, body }) => createChannel(actor, body),
  }),
  'PATCH /alert-channels/{id}': operation({
    summary: 'Change or pause a channel',
    permission: 'settings:manage',
    body: channelChangeSchema,
    reply: channelSchema,
    run: ({ actor, id, body }) => changeChannel(actor, id, body),
  }),
  'DELETE /alert-channels/{id}': operation({
    summary: 'Remove a channel and its deliveries',
    permission: 'settings:manage',
    reply: nothing,
    run: ({ actor, id }) => removeChannel(actor, id),
  }),
  'POST /alert-channels/{id}/tests': operation({
    summary: 'Send a test message, and say how it went',
    permission: 'settings:manage',
    reply: deliverySchema,
    run: ({ actor, id }) => testChannel(actor, id),
  }),
  'GET /alert-deliveries': operation({
    summary: 'List deliveries, newest first',
    permission: 'settings:manage',
    query: deliveryQuerySchema,
    reply: pageOf(deliverySchema),
    run: ({ query }) => listDeliveries(query),
  }),
  'POST /alert-deliveries/{id}/retries': operation({
    summary: 'Try a failed or waiting delivery again now',
    permission: 'settings:manage',
    reply: deliverySchema,
    status: 202,
    run: ({ actor, id }) => retryDelivery(actor, id),
  }),
};
