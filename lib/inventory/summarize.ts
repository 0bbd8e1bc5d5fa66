import { leftApproval } from '@/lib/behaviour/approved-footprint';
import { countOpenFindings } from '@/lib/findings/count-findings';
import { enforcementFor } from '@/lib/gateway/enforcement/enforcement';
import { isoOrNull } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { UNFINISHED } from '@/lib/runs/schemas';
import { readSettings } from '@/lib/settings/read-settings';
import { coverageCutoff, isCovered } from './filter';
import type { ServerKind } from './kinds';
import type { LoadedServer } from './load-server';
import type { ServerSummary } from './schemas';
import type { DeployedStage } from './stages';
import type { RiskTier } from './worksheet';

/** Loads what these servers' summaries need in a fixed number of queries, and returns the view. */
export async function summarizer(servers: LoadedServer[]): Promise<(server: LoadedServer) => ServerSummary> {
  const liveIds = servers.map((server) => server.live.id);
  const [findingsOf, active, requests, settings, enforcementOf] = await Promise.all([
    countOpenFindings(liveIds),
    db().run.findMany({
      where: { revisionId: { in: liveIds }, status: { in: UNFINISHED } },
      select: { revisionId: true, status: true },
    }),
    db().stageRequest.findMany({ where: { serverId: { in: servers.map(({ id }) => id) }, status: 'open' } }),
    readSettings(),
    enforcementFor(servers.map(({ id }) => id)),
  ]);
  const statusesOf = (id: string) => active.filter(({ revisionId }) => revisionId === id).map(({ status }) => status);

  return ({ id, name, stage, owner, riskTier, live, candidate, approval, decoy }) => ({
    id,
    name,
    kind: live.kind as ServerKind,
    target: live.target,
    stage,
    owner: owner && { id: owner.id, name: owner.name },
    riskTier: riskTier as RiskTier | null,
    toolCount: live.snapshot?.toolCount ?? null,
    findings: findingsOf(live.id),
    covered: isCovered(live, coverageCutoff(settings)),
    auditing: statusesOf(live.id).length > 0,
    queued: statusesOf(live.id).includes('queued') && !statusesOf(live.id).includes('running'),
    lastRunAt: isoOrNull(live.lastRunAt),
    lastRunProblem: live.lastRunProblem,
    changed: leftApproval(live, approval),
    hasCandidate: candidate !== null,
    requestedStage: (requests.find((request) => request.serverId === id)?.stage as DeployedStage | undefined) ?? null,
    provisional: approval?.provisional ?? false,
    approvalExpiresAt: isoOrNull(approval?.expiresAt),
    enforcement: enforcementOf({ id, live, decoy }),
  });
}
