import path from 'node:path';
import { askModel } from '@/lib/audit/collect/model/ask-model';
import { isBehaviour } from '@/lib/audit/model/behaviour';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Outcome } from '@/lib/audit/model/rule';
import type { Catalogue, Snapshot } from '@/lib/audit/model/snapshot';
import { sameSnapshot } from '@/lib/audit/snapshot/same-snapshot';
import { approvedFootprint } from '@/lib/behaviour/approved-footprint';
import { listingNetworkOf } from '@/lib/behaviour/listing-network';
import { testRevision } from '@/lib/behaviour/test-revision';
import { collectSignedIn, connectionsAt } from '@/lib/connections/collect-signed-in';
import { probeRevision } from '@/lib/connections/probe-revision';
import { accessSetupOf } from '@/lib/connections/stored-setup';
import { neighbourhoodOf } from '@/lib/exfiltration/neighbourhood-of';
import { openCredentials } from '@/lib/inventory/credentials';
import { settingsOf } from '@/lib/inventory/load-server';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { config, configuredModel } from '@/lib/platform/config';
import { db } from '@/lib/platform/db';
import { unpack } from '@/lib/platform/packed';
import { completedTraits } from '@/lib/supply-chain/approved-traits';
import { inspectRevision } from '@/lib/supply-chain/inspect-revision';
import { judgeWithInspection } from '@/lib/supply-chain/judge-inspection';
import { readTraits } from '@/lib/supply-chain/stored';
import type { Observation } from './commit-run';
import type { RevisionToAudit } from './load-revision';
import { isCurrent } from './record-results';

export interface Watch extends Pick<CollectOptions, 'signal'> {
  onProgress(step: string): void;
  /** Hears that the server has given its list, or failed to. */
  onListed(): void;
}

const NO_CREDENTIALS = { credentials: { env: {}, headers: {}, inline: {} }, exposedSecrets: [] };

/** Collects and checks. It writes nothing. */
export async function observe(
  revision: RevisionToAudit,
  { signal, onProgress, onListed }: Watch,
): Promise<Observation> {
  const { installation, policy, has } = revision;
  const { allowedRanges, allowedRoots, answerTimeoutSeconds } = installation;
  const settings = settingsOf(revision);
  const { credentials, exposedSecrets } = has.credentials
    ? await openCredentials(db(), revision, settings.source)
    : NO_CREDENTIALS;
  const pinned = revision.pinnedSnapshotId ? (await readSnapshot(db(), revision.pinnedSnapshotId)).artifact : null;
  const savedCatalogue = revision.savedCatalogue && {
    catalogue: unpack<Catalogue>(revision.savedCatalogue),
    artifactHash: revision.savedCatalogueBinding,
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
  const connections = has.connections ? await connectionsAt(revision.serverId, settings.source) : [];
  const listingHosts = listingNetworkOf(revision)?.hosts;
  const signedIn = await collectSignedIn(subject, connections, { ...options, listingHosts });
  onListed();
  signal?.throwIfAborted();
  const { collection } = signedIn;
  const { snapshot } = collection;
  const accessSetup = accessSetupOf(revision.server, revision);
  const probed = await probeRevision(signedIn, connections, accessSetup, options);
  const inspected = await inspectRevision(revision, subject, snapshot, installation, options);
  const test = await testRevision(revision, subject, collection, options);
  if (configuredModel()) onProgress('Asking the model');
  const opinion = await askModel(snapshot, { cacheDir: dataDir, allowedRanges, signal });
  onProgress('Checking the rules');
  const approved = revision.approval;
  const baseline = revision.baseline && unpack<Snapshot>(revision.baseline);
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
    .filter(isCurrent)
    .map((result) => ({ ...result, outcome: result.outcome as Outcome, findings: [] }));
  const { patterns, severities, requireOutside } = policy;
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
  return { ...collection, results, test, firstFootprint, inspected, firstTraits, probed };
}
