import { pageOf, pageQuerySchema } from '@/lib/platform/paging';
import { listHolds, placeHold, releaseHold } from '@/lib/retention/holds';
import { choosePeriods, readRetention } from '@/lib/retention/periods';
import { listRunDays } from '@/lib/retention/run-days';
import {
  holdSchema,
  newHoldSchema,
  releaseSchema,
  retentionInputSchema,
  retentionSchema,
  runDaySchema,
} from '@/lib/retention/schemas';
import { runQuerySchema } from '@/lib/runs/schemas';
import { changeStream, createStream, removeStream, settleRejected, testStream } from '@/lib/streams/edit-streams';
import { listStreams } from '@/lib/streams/list-streams';
import {
  createdStreamSchema,
  newStreamSchema,
  settlementSchema,
  streamChangeSchema,
  streamSchema,
  streamTestSchema,
} from '@/lib/streams/schemas';
import { listEvents } from '@/lib/trail/list-events';
import {
  checkpointSchema,
  trailEventSchema,
  trailQuerySchema,
  trailStandingSchema,
  verificationSchema,
} from '@/lib/trail/schemas';
import { signCheckpoint, trailStanding } from '@/lib/trail/sign-checkpoint';
import { verifyTrail } from '@/lib/trail/verify-trail';
import { listOf, nothing, operation } from '../operation';

export const recordOperations = {
  'GET /events': operation({
    summary: 'Read the trail, newest first',
    permission: 'trail:read',
    query: trailQuerySchema,
    reply: pageOf(trailEventSchema),
    run: ({ actor, query }) => listEvents(actor, query),
  }),
  'GET /trail-checkpoint': operation({
    summary: 'Get the trail’s latest checkpoint and the public key',
    permission: 'trail:read',
    reply: trailStandingSchema,
    run: trailStanding,
  }),
  'POST /trail-checkpoint': operation({
    summary: 'Sign a checkpoint now',
    permission: 'settings:manage',
    reply: checkpointSchema,
    status: 201,
    run: signCheckpoint,
  }),
  'POST /trail-verifications': operation({
    summary: 'Verify the whole trail',
    permission: 'settings:manage',
    reply: verificationSchema,
    run: () => verifyTrail(),
  }),
  'GET /streams': operation({
    summary: 'List the streams to a SIEM, with their lag',
    permission: 'settings:manage',
    reply: listOf(streamSchema),
    run: async () => ({ items: await listStreams() }),
  }),
  'POST /streams': operation({
    summary: 'Add a stream',
    permission: 'settings:manage',
    body: newStreamSchema,
    reply: createdStreamSchema,
    status: 201,
    run: ({ actor, body }) => createStream(actor, body),
  }),
  'PATCH /streams/{id}': operation({
    summary: 'Change or pause a stream',
    permission: 'settings:manage',
    body: streamChangeSchema,
    reply: streamSchema,
    run: ({ actor, id, body }) => changeStream(actor, id, body),
  }),
  'DELETE /streams/{id}': operation({
    summary: 'Remove a stream',
    permission: 'settings:manage',
    reply: nothing,
    run: ({ actor, id }) => removeStream(actor, id),
  }),
  'POST /streams/{id}/tests': operation({
    summary: 'Send a test record, and say how it went',
    permission: 'settings:manage',
    reply: streamTestSchema,
    run: ({ actor, id }) => testStream(actor, id),
  }),
  'POST /streams/{id}/settlements': operation({
    summary: 'Send rejected records again, or give them up',
    permission: 'settings:manage',
    body: settlementSchema,
    reply: nothing,
    run: ({ actor, id, body }) => settleRejected(actor, id, body.resend),
  }),
  'GET /retention': operation({
    summary: 'Get how long each kind of record is kept',
    permission: 'settings:manage',
    reply: retentionSchema,
    run: () => readRetention(),
  }),
  'PUT /retention': operation({
    summary: 'Choose how long each kind of record is kept',
    permission: 'settings:manage',
    body: retentionInputSchema,
    reply: retentionSchema,
    run: ({ actor, body }) => choosePeriods(actor, body.days),
  }),
  'GET /legal-holds': operation({
    summary: 'List legal holds, those in force first',
    permission: 'settings:manage',
    query: pageQuerySchema,
    reply: pageOf(holdSchema),
    run: ({ query }) => listHolds(query),
  }),
  'POST /legal-holds': operation({
    summary: 'Stop retention for one server or for everything',
    permission: 'settings:manage',
    body: newHoldSchema,
    reply: holdSchema,
    status: 201,
    run: ({ actor, body }) => placeHold(actor, body),
  }),
  'POST /legal-holds/{id}/releases': operation({
    summary: 'Release a legal hold',
    permission: 'settings:manage',
    body: releaseSchema,
    reply: nothing,
    run: ({ actor, id, body }) => releaseHold(actor, id, body.reason),
  }),
  'GET /servers/{id}/run-days': operation({
    summary: 'List the daily rollups of a server’s older audits, newest first',
    permission: 'fleet:read',
    query: runQuerySchema,
    reply: pageOf(runDaySchema),
    run: ({ id, query }) => listRunDays(id, query),
  }),
};
