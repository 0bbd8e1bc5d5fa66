import { authorize } from '@/lib/access/authorize';
import { judgeRefusal } from '@/lib/access/independence';
import { accessSchema } from '@/lib/audit/model/access';
import { recordViewing } from '@/lib/evidence/read-evidence';
import { loadServer, revisionOf, settingsOf } from '@/lib/inventory/load-server';
import type { Target } from '@/lib/inventory/revision-choice';
import { db } from '@/lib/platform/db';
import { unpack } from '@/lib/platform/packed';
import { addressOf } from './address';
import { failedSignInOf, redirectUriFor } from './browser-sign-in';
import { connectionsAt } from './collect-signed-in';
import { connectionViewSchema, type AccessView } from './schemas';
import { accessSetupOf, permitsOf } from './stored-setup';
import { accessSummaryOf } from './summary';

export async function getAccess({ actor, id, revision: choice }: Target): Promise<AccessView> {
  const server = await loadServer(db(), id);
  authorize(actor, 'evidence:read', server);
  const revision = revisionOf(server, choice);
  const { source } = settingsOf(revision);
  const [rows, probe, failedSignIn] = await Promise.all([
    connectionsAt(id, source),
    db().accessProbe.findUnique({ where: { revisionId: revision.id } }),
    failedSignInOf(actor, id),
  ]);
  if (probe) await recordViewing(actor, revision, 'access');
  const kept = accessSummaryOf(revision)?.kept;
  const isKept = kept && (await db().evidence.count({ where: { id: kept.id, removedAt: null } })) > 0;
  const connections = rows.map((row) =>
    connectionViewSchema.parse({ ...row, connectedAt: row.connectedAt.toISOString() }),
  );
  return {
    hasAddress: addressOf(source) !== null,
    redirectUri: redirectUriFor(),
    signIn: connections.find(({ purpose }) => purpose === 'audit') ?? null,
    identities: connections.filter(({ purpose }) => purpose === 'test-identity'),
    failedSignIn,
    permits: permitsOf(revision),
    reviewRefusal: await judgeRefusal(db(), actor, 'access:vouch', server),
    setup: accessSetupOf(server, revision),
    // What an earlier version stored in another shape is replaced by the next audit.
    observed: (probe && accessSchema.safeParse(unpack(probe.body)).data) ?? null,
    matrixEvidence: isKept ? kept : null,
  };
}
