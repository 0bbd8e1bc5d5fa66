import path from 'node:path';
import { askModel } from '@/lib/audit/collect/model/ask-model';
import { isBehaviour } from '@/lib/audit/model/behaviour';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { RuleResult } from '@/lib/audit/model/rule';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { sameSnapshot } from '@/lib/audit/snapshot/same-snapshot';
import { RULES } from '@/lib/audit/suites/registry';
import { approvedFootprint } from '@/lib/behaviour/approved-footprint';
import { listingNetworkOf } from '@/lib/behaviour/listing-network';
import { testRevision } from '@/lib/behaviour/test-revision';
import { collectSignedIn, connectionsAt } from '@/lib/connections/collect-signed-in';
import { probeRevision } from '@/lib/connections/probe-revision';
import { accessSetupOf } from '@/lib/connections/stored-setup';
import { openCredentials } from '@/lib/inventory/credentials';
import { settingsOf } from '@/lib/inventory/load-server';
import { readSnapshot, unpack } from '@/lib/inventory/snapshots';
import { isAudited } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import { config, configuredModel } from '@/lib/platform/config';
import { db, type Prisma } from '@/lib/platform/db';
import { isAppError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { log } from '@/lib/platform/log';
import { currentPolicy } from '@/lib/policy/current-policy';
import { readSettings } from '@/lib/settings/read-settings';
import { completedTraits } from '@/lib/supply-chain/approved-traits';
import { inspectRevision } from '@/lib/supply-chain/inspect-revision';
import { judgeWithInspection } from '@/lib/supply-chain/judge-inspection';
import { readTraits } from '@/lib/supply-chain/stored';
import { claimRun, heldBy, releaseRun, type Claim } from './claim-run';
import { commitRun, supersede, type Observation } from './commit-run';
import { neighbourhoodOf } from './neighbourhood-of';

/** After this many workers have died on a run, it is given up, in case the server is what kills them. */
const MAX_ATTEMPTS = 3;

const approval = { select: { snapshotId: true, revisionId: true, footprint: true, traitsDigest: true } } as const;
const include = { results: true, server: { include: { approval } } } as const;
type RevisionToAudit = Prisma.RevisionGetPayload<{ include: typeof include }>;

function failedInside(problem: string): Observation {
  const results = RULES.map(({ id, suite, version }): RuleResult => ({
    ...{ rule: id, suite, ruleVersion: version, inputDigest: '' },
    ...{ outcome: 'error', reason: problem, exhaustive: false, findings: [] },
  }));
  return { snapshot: null, failure: null, results };
}

async function observe(claim: Claim, revision: RevisionToAudit, signal?: AbortSignal): Promise<Observation> {
  const { allowedRanges, allowedRoots, answerTimeoutSeconds } = await readSettings();
  const settings = settingsOf(revision);
  const { credentials, exposedSecrets } = await openCredentials(db(), revision, settings.source);
  const pinned = revision.pinnedSnapshotId ? (await readSnapshot(db(), revision.pinnedSnapshotId)).artifact : null;
  const savedCatalogue = revision.savedCatalogue && {
    catalogue: unpack<Catalogue>(revision.savedCatalogue),
    artifactHash: revision.savedCatalogueBinding,
  };

  // In order, and never in the audit's way: progress is only for show.
  let shown: Promise<unknown> = Promise.resolve();
  const onProgress = (step: string): void => {
    shown = shown
      .then(() => db().run.updateMany({ where: heldBy(claim), data: { step: storable(step) } }))
      .catch(() => {});
  };

  const { dataDir } = config();
  const subject = { name: revision.server.name, settings, credentials, exposedSecrets, savedCatalogue };
  const options: CollectOptions = {
    ...{ allowedRanges, allowedRoots, onProgress, signal },
    cacheDir: path.join(dataDir, 'packages'),
    hiddenPaths: [dataDir],
    timeoutMs: answerTimeoutSeconds * 1000,
    surface: 'portal',
    pin: pinned?.version && pinned.lockfile ? { version: pinned.version, lockfile: pinned.lockfile } : null,
    pinnedCommit: pinned?.type === 'git' ? pinned.hash : undefined,
  };
  const connections = await connectionsAt(revision.serverId, settings.source);
  const listingHosts = listingNetworkOf(revision)?.hosts;
  const signedIn = await collectSignedIn(subject, connections, { ...options, listingHosts });
  const { collection } = signedIn;
  const { snapshot } = collection;
  const accessSetup = accessSetupOf(revision.server, revision);
  const probed = await probeRevision(signedIn, connections, accessSetup, options);
  const inspected = await inspectRevision(revision, subject, snapshot, options);
  const test = await testRevision(revision, subject, collection, options);
  if (configuredModel()) onProgress('Asking the model');
  const opinion = await askModel(snapshot, { cacheDir: dataDir, allowedRanges, signal });
  onProgress('Checking the rules');
  const approved = revision.server.approval;
  const baseline = approved && (await readSnapshot(db(), approved.snapshotId));
  const asApproved = approved?.revisionId === revision.id && snapshot && baseline && sameSnapshot(snapshot, baseline);
  const testedAsApproved = asApproved && test.summary?.snapshotDigest === snapshot.digest;
  const firstFootprint = testedAsApproved && approved.footprint === null ? test.summary?.footprint : undefined;
  const approvedTraits = await readTraits(db(), approved);
  const firstTraits = asApproved ? completedTraits(approvedTraits, inspected.inspection) : undefined;
  const neighbourhood = await neighbourhoodOf(
    revision,
    snapshot,
    isBehaviour(test.observed) ? test.observed : undefined,
  );
  // A reused result's findings are on record already, so they need not travel with it.
  const previous = revision.results
    .filter(({ expiresAt }) => !expiresAt || expiresAt > now())
    .map((result) => ({ ...result, findings: [] }) as RuleResult);
  const { patterns, severities, requireOutside } = (await currentPolicy()).policy;
  const results = await judgeWithInspection(
    {
      ...{ settings, exposedSecrets, snapshot, baseline, neighbourhood, patterns, opinion },
      behaviour: test.observed,
      declaredPrograms: revision.programs,
      approvedFootprint: firstFootprint ?? approvedFootprint(approved),
      ...inspected.inspection,
      ...probed.access,
      accessSetup,
      approvedTraits: firstTraits ?? approvedTraits,
    },
    { failure: collection.failure, previous, severities, requireOutside },
  );
  await shown;
  return { ...collection, results, test, firstFootprint, inspected, firstTraits, probed };
}

/** Audits one revision and records the outcome. Safe to call twice for the same run. */
export async function executeRun(runId: string, signal?: AbortSignal): Promise<void> {
  const claim = await claimRun(runId);
  if (!claim) return;
  const revision = await db().revision.findUniqueOrThrow({ where: { id: claim.revisionId }, include });
  const { server } = revision;
  if (!isAudited(server.stage) || ![server.liveId, server.candidateId].includes(revision.id)) {
    return supersede(db(), claim);
  }

  const observation =
    claim.attempts > MAX_ATTEMPTS
      ? failedInside(`The worker stopped ${MAX_ATTEMPTS} times during this audit. Its log may say why.`)
      : await observe(claim, revision, signal).catch((error: unknown) => {
          if (!signal?.aborted) log.error({ err: error, runId }, 'An audit failed inside Gatehouse');
          return failedInside(
            isAppError(error) ? error.message : 'Gatehouse itself failed. The worker’s log has the cause.',
          );
        });
  if (signal?.aborted) return releaseRun(claim);
  await commitRun(claim, revision, observation);
}
