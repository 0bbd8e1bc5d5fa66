import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { lockServer, revisionOf } from '@/lib/inventory/load-server';
import { AppError, fieldError } from '@/lib/platform/errors';
import { ROWS } from '@/lib/policy/rows';
import { doWork } from '@/lib/trail/work';
import type { evidenceInputSchema, EvidenceView } from './schemas';
import { evidenceView, storeForReview } from './store-evidence';

export async function addEvidence(
  actor: Actor,
  serverId: string,
  input: z.output<typeof evidenceInputSchema>,
): Promise<EvidenceView> {
  const { file, statement, title, calls } = input;
  const rows = [...new Set(input.rows)];
  if (Boolean(file) === Boolean(statement)) throw new AppError('invalid', 'Give either a file or a statement.');
  const bytes = file ? Buffer.from(file.base64, 'base64') : Buffer.from(statement ?? '');
  if (bytes.length === 0) throw new AppError('invalid', 'The file is empty. Choose another.');
  if (calls === undefined && rows.some((row) => ROWS[row].countsCalls)) {
    throw fieldError('calls', 'Say how many calls the log shows.');
  }

  return doWork(actor, async (work) => {
    const server = await lockServer(work.tx, serverId);
    authorize(actor, 'evidence:add', server);
    const { snapshot } = revisionOf(server, input.revision);
    if (!snapshot && rows.length > 0) {
      throw new AppError(
        'conflict',
        'Evidence for a row binds to a snapshot, and there is none yet. Get an audit through first.',
      );
    }
    if (input.snapshotDigest && input.snapshotDigest !== snapshot?.digest) {
      throw new AppError(
        'conflict',
        'The server has changed since you began. Check that the evidence still applies, then add it again.',
      );
    }
    const form = file ? { kind: 'upload', filename: file.name } : { kind: 'statement', filename: 'statement.txt' };
    return evidenceView(await storeForReview(work, snapshot, { serverId, rows, title, calls, ...form }, bytes));
  });
}
