import { exportPack, exportPublicKey, exportReport } from '@/lib/packs/export-pack';
import { download, operation } from '../operation';

export const packOperations = {
  'GET /decisions/{id}/pack': operation({
    summary: 'Download the signed archive of an approval or rejection, with the parts that the caller may read',
    permission: 'fleet:read',
    reply: download,
    run: ({ actor, id }) => exportPack(actor, id),
  }),
  'GET /decisions/{id}/report': operation({
    summary: 'Download the printable report of an approval or rejection',
    permission: 'fleet:read',
    reply: download,
    run: ({ actor, id }) => exportReport(actor, id),
  }),
  'GET /signing-key': operation({
    summary: 'Download the public key that packs and checkpoints are verified with',
    permission: 'fleet:read',
    reply: download,
    run: exportPublicKey,
  }),
};
