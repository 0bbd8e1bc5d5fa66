import { PERMISSIONS } from '@/lib/access/permissions';
import type { Change } from '@/lib/audit/model/change';
import { isDeclared } from '@/lib/audit/model/declared';
import { atLeast, type Severity } from '@/lib/audit/model/severity';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { diffSnapshots } from '@/lib/audit/suites/drift/diff-snapshots';
import { ruleById } from '@/lib/audit/suites/registry';
import { declaredProgramChanges, growthChanges, growthOf, leftApproval } from '@/lib/behaviour/approved-footprint';
import { currentSummaryOf } from '@/lib/behaviour/summary';
import { logFacts } from '@/lib/calls/log-facts';
import { permitsOf } from '@/lib/connections/stored-setup';
import { currentAccessOf } from '@/lib/connections/summary';
import { twinOf } from '@/lib/findings/hand-over-findings';
import { isOpen, type FindingStatus } from '@/lib/findings/lifecycle';
import { coverageCutoff, isCovered } from '@/lib/inventory/filter';
import type { ServerKind } from '@/lib/inventory/kinds';
import { settingsOf, type LoadedRevision, type LoadedServer } from '@/lib/inventory/load-server';
import { identitiesSchema } from '@/lib/inventory/schemas';
import { partsOf, readSnapshot } from '@/lib/inventory/snapshots';
import { isDeployed, type DeployedStage } from '@/lib/inventory/stages';
import { worksheetSchema, type RiskTier } from '@/lib/inventory/worksheet';
import { now } from '@/lib/platform/clock';
import type { Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { digestOf } from '@/lib/platform/hash';
import { currentPolicy } from '@/lib/policy/current-policy';
import { readSettings } from '@/lib/settings/read-settings';
import { currentInspectionOf } from '@/lib/supply-chain/summary';
import { defenceFacts } from '@/lib/synthetic/defence-facts';
import { standingOf } from './standing';
import { computeTable, type Table } from './table/compute-table';
import type { Facts, FindingFact } from './table/facts';

export interface Assessment extends Table {
  revision: LoadedRevision;
  facts: Facts;
  policyVersion: number;
  changes: Change[];
  harmless: boolean;
  /** Changes whenever anything that a reviewer would have weighed does. */
  basis: string;
}

/** The digest leaves out how the tools were listed, so no diff of snapshots shows this. */
const NO_LONGER_LIVE: Change = {
  area: 'controls',
  kind: 'changed',
  tool: null,
  severity: 'high',
  summary: 'Its tools now come from a saved catalogue, so audits will no longer see the server change.',
  before: 'Listed live',
  after: 'Read from a saved catalogue',
};

/** Whether a saved catalogue speaks for the very thing that the live revision lists, and so can repair nothing. */
async function masksLive(tx: Tx, { live }: LoadedServer, snapshot: Snapshot | null): Promise<boolean> {
  if (snapshot?.listing.origin !== 'saved' || !live.snapshot) return false;
  const { source, artifact } = partsOf(live.snapshot);
  if (source !== snapshot.parts.source || artifact !== snapshot.parts.artifact) return false;
  return (await readSnapshot(tx, live.snapshot.id)).listing.origin === 'live';
}

async function findingFacts(
  tx: Tx,
  server: LoadedServer,
  revision: LoadedRevision,
  snapshot: Snapshot | null,
): Promise<FindingFact[]> {
  const revisionId = revision.id;
  const masked = await masksLive(tx, server, snapshot);
  const rows = await tx.finding.findMany({
    where: { revisionId: { in: [revisionId, server.live.id] }, status: { not: 'resolved' } },
    omit: { evidence: true },
    include: { exceptions: { where: { endedAt: null, expiresAt: { gt: now() } }, select: { id: true } } },
    orderBy: [{ rank: 'asc' }, { id: 'asc' }],
  });
  // An exception stops counting on its date, not when the scheduler next gets to it.
  const all = rows.map((row) => ({
    ...row,
    status: row.status === 'accepted' && row.exceptions.length === 0 ? 'open' : row.status,
  }));
  // Growth is for a re-approval to decide on, and calls for a roll-back only where it breaks the declaration.
  const { destinations } = settingsOf(revision);
  const undeclared = growthOf(revision, server.approval).destinations.some((host) => !isDeclared(host, destinations));
  const growthHazard = undeclared ? 'unexpected-access' : null;
  const triagedOnLive = all.filter((row) => row.revisionId !== revisionId && !isOpen(row.status));

  return all
    .filter((row) => row.revisionId === revisionId || (masked && row.suite === 'poisoning'))
    .map((row) => {
      const twin = isOpen(row.status) ? twinOf(row, triagedOnLive) : undefined;
      const { id, suite, comparison, message, evidenceDigest } = row;
      return {
        ...{ id, suite, comparison, message, evidenceDigest },
        withheld: row.tool !== null && server.approval?.allowedTools.includes(row.tool) === false,
        hazard: row.rule === 'drift.behaviour' ? growthHazard : (ruleById(row.rule)?.hazard ?? null),
        severity: row.severity as Severity,
        status: (twin?.evidenceDigest === evidenceDigest ? twin.status : row.status) as FindingStatus,
      };
    });
}

function basisOf(
  server: LoadedServer,
  revision: LoadedRevision,
  policyVersion: number,
  facts: Facts,
  table: Table,
): string {
  return digestOf({
    server: [server.id, server.version, server.stage, server.approvalId],
    subject: [revision.id, facts.stage, facts.snapshot?.digest ?? null, facts.snapshot?.listing.origin ?? null],
    // Left out for the many that have neither, so that votes already given stand.
    footprint: facts.behaviour?.footprint,
    programs: revision.programs.length > 0 ? revision.programs : undefined,
    policyVersion,
    rows: table.rows.map(({ id, status, links }) => [id, status, links.map((link) => link.id)]),
    // An acknowledgement changes nothing that is being decided.
    findings: facts.findings.map(({ id, status, evidenceDigest }) => [id, isOpen(status) || status, evidenceDigest]),
  });
}

/** The decision table for a revision at a stage. To act on it, hold the server's lock. */
export async function assess(
  tx: Tx,
  server: LoadedServer,
  revision: LoadedRevision,
  stage: DeployedStage,
): Promise<Assessment> {
  const { approval, owner, id: serverId } = server;
  const { policy, version: policyVersion } = await currentPolicy(tx);
  const snapshot = revision.snapshotId ? await readSnapshot(tx, revision.snapshotId) : null;
  const changed = leftApproval(revision, approval);
  const saved = snapshot?.listing.origin === 'saved';
  const approved = approval && (changed || saved) ? await readSnapshot(tx, approval.snapshotId) : null;
  const changes = [
    ...(saved && approved?.listing.origin === 'live' ? [NO_LONGER_LIVE] : []),
    ...(changed && snapshot && approved ? diffSnapshots(approved, snapshot) : []),
    ...growthChanges(growthOf(revision, approval)),
    ...(approval ? declaredProgramChanges(server.live.programs, revision.programs) : []),
  ];
  const harmless = changes.every(({ severity }) => !atLeast(severity, 'medium'));
  const inherited = approval && harmless ? [approval.snapshot.digest, ...approval.lineage] : [];
  const request = await tx.stageRequest.findFirst({
    where: { serverId, status: 'open', revisionId: revision.id, stage },
  });
  const findings = await findingFacts(tx, server, revision, snapshot);
  const liveFindings = revision.id === server.live.id ? findings : await findingFacts(tx, server, server.live, null);
  const oldestFirst = { createdAt: 'asc' } as const;

  const facts: Facts = {
    ...{ now: now(), policy, stage, snapshot, changed },
    standing: standingOf(server),
    stageSince: server.stageSince,
    inUse: revision.id === server.live.id && isDeployed(server.stage),
    waitingSince: request?.createdAt ?? (server.stage === 'intake' && !owner ? server.stageSince : null),
    owner: owner && { name: owner.name, active: !owner.disabledAt && owner.role in PERMISSIONS['servers:edit'].roles },
    riskTier: server.riskTier as RiskTier | null,
    worksheet: worksheetSchema.parse(server.worksheet),
    identities: identitiesSchema.parse(server.identities),
    record: server,
    kind: revision.kind as ServerKind,
    settings: settingsOf(revision),
    behaviour: currentSummaryOf(revision),
    inspection: currentInspectionOf(revision),
    access: currentAccessOf(revision),
    isPublic: permitsOf(revision)?.isPublic ?? false,
    audit: { covered: isCovered(revision, coverageCutoff(await readSettings(tx))), problem: revision.lastRunProblem },
    equivalents: snapshot ? [...new Set([snapshot.digest, ...inherited])] : [],
    findings,
    telemetryFindings: liveFindings.filter(({ suite }) => suite === 'telemetry'),
    log: await logFacts(tx, server, revision, policy),
    defences: await defenceFacts(tx, server),
    evidence: await tx.evidence.findMany({
      where: { serverId, kind: { not: 'run' }, removedAt: null },
      omit: { ciphertext: true },
      orderBy: oldestFirst,
    }),
    signOffs: await tx.signOff.findMany({ where: { serverId }, orderBy: oldestFirst }),
    exceptions: await tx.exception.findMany({
      where: { serverId, row: { not: null }, endedAt: null },
      orderBy: oldestFirst,
    }),
  };
  const table = computeTable(facts);
  const basis = basisOf(server, revision, policyVersion, facts, table);
  return { ...table, revision, facts, policyVersion, changes, harmless, basis };
}

export function requireBasis(assessment: Assessment, basis: string): void {
  if (assessment.basis !== basis) {
    throw new AppError('conflict', 'The server or its table changed while you were reading. Look at it again.');
  }
}
