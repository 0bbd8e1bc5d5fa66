import { correctTool } from '@/lib/exfiltration/correct-tool';
import { getClassification } from '@/lib/exfiltration/get-classification';
import { previewPaths } from '@/lib/exfiltration/preview-paths';
import {
  classificationSchema,
  correctionInputSchema,
  pathPreviewInputSchema,
  pathPreviewSchema,
} from '@/lib/exfiltration/schemas';
import { nothing, operation } from '../operation';

export const exfiltrationOperations = {
  'GET /snapshots/{id}/capabilities': operation({
    summary: 'Say what each tool of a snapshot can do, and why',
    permission: 'fleet:read',
    reply: classificationSchema,
    run: ({ actor, id }) => getClassification(actor, id),
  }),
  'POST /snapshots/{id}/corrections': operation({
    summary: 'Correct a tool’s capabilities, for as long as its definition stands',
    permission: 'stages:decide',
    body: correctionInputSchema,
    reply: nothing,
    run: ({ actor, id, body }) => correctTool(actor, id, body),
  }),
  'POST /servers/{id}/path-previews': operation({
    summary: 'Show the exfiltration paths and name clashes that some tools would bring to a stage; changes nothing',
    permission: 'fleet:read',
    body: pathPreviewInputSchema,
    reply: pathPreviewSchema,
    run: ({ id, body }) => previewPaths(id, body),
  }),
};
