import { addEvidence } from '@/lib/evidence/add-evidence';
import { downloadEvidence, getEvidence, listEvidence } from '@/lib/evidence/read-evidence';
import { reviewEvidence } from '@/lib/evidence/review-evidence';
import {
  evidenceInputSchema,
  evidenceQuerySchema,
  evidenceReviewSchema,
  evidenceSchema,
  evidenceTextSchema,
} from '@/lib/evidence/schemas';
import { pageOf } from '@/lib/platform/paging';
import { download, nothing, operation } from '../operation';

export const evidenceOperations = {
  'GET /servers/{id}/evidence': operation({
    summary: 'List a server’s evidence, newest first',
    permission: 'evidence:read',
    query: evidenceQuerySchema,
    reply: pageOf(evidenceSchema),
    run: ({ actor, id, query }) => listEvidence(actor, id, query),
  }),
  'POST /servers/{id}/evidence': operation({
    summary: 'Add a file or a vendor’s statement as evidence for the current snapshot',
    permission: 'evidence:add',
    body: evidenceInputSchema,
    largeBody: true,
    reply: evidenceSchema,
    status: 201,
    run: ({ actor, id, body }) => addEvidence(actor, id, body),
  }),
  'GET /evidence/{id}': operation({
    summary: 'Get evidence, with its content if that is short text',
    permission: 'evidence:read',
    reply: evidenceTextSchema,
    run: ({ actor, id }) => getEvidence(actor, id),
  }),
  'GET /evidence/{id}/content': operation({
    summary: 'Download evidence',
    permission: 'evidence:read',
    reply: download,
    run: ({ actor, id }) => downloadEvidence(actor, id),
  }),
  'POST /evidence/{id}/reviews': operation({
    summary: 'Accept or decline evidence',
    permission: 'evidence:review',
    body: evidenceReviewSchema,
    reply: nothing,
    run: ({ actor, id, body }) => reviewEvidence(actor, id, body),
  }),
};
