import { pageOf } from '@/lib/platform/paging';
import { listCountedResults, listRepairs } from '@/lib/posture/drill-down';
import { getInbox } from '@/lib/posture/get-inbox';
import { getPosture } from '@/lib/posture/get-posture';
import { getPostureReport } from '@/lib/posture/get-report';
import {
  countedResultQuerySchema,
  countedResultSchema,
  inboxSchema,
  postureQuerySchema,
  postureReportQuerySchema,
  postureReportSchema,
  postureSchema,
  repairQuerySchema,
  repairSchema,
} from '@/lib/posture/schemas';
import { operation } from '../operation';

export const postureOperations = {
  'GET /posture': operation({
    summary: 'The four signals against their targets, with trends',
    permission: 'fleet:read',
    query: postureQuerySchema,
    reply: postureSchema,
    run: ({ query }) => getPosture(query),
  }),
  'GET /posture-report': operation({
    summary: 'The signals for a period, by owner, stage and OWASP category',
    permission: 'fleet:read',
    query: postureReportQuerySchema,
    reply: postureReportSchema,
    run: ({ query }) => getPostureReport(query),
  }),
  'GET /results': operation({
    summary: 'The results behind the pass rate',
    permission: 'fleet:read',
    query: countedResultQuerySchema,
    reply: pageOf(countedResultSchema),
    run: ({ query }) => listCountedResults(query),
  }),
  'GET /repairs': operation({
    summary: 'The repairs behind MTTR; critical and high unless `severity` says otherwise',
    permission: 'fleet:read',
    query: repairQuerySchema,
    reply: pageOf(repairSchema),
    run: ({ query }) => listRepairs(query),
  }),
  'GET /inbox': operation({
    summary: 'What awaits the caller',
    permission: 'fleet:read',
    reply: inboxSchema,
    run: ({ actor }) => getInbox(actor),
  }),
};
