import { leftApproval } from '@/lib/behaviour/approved-footprint';
import type { LoadedRevision, LoadedServer } from '@/lib/inventory/load-server';
import { isAudited, isDeployed, nextStage, stageName, type DeployedStage, type Stage } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import type { RequestKind } from './schemas';

/** Where the server stands on the ladder; for a suspended one, where it stood. */
export function standingOf(server: LoadedServer): Stage {
  return (server.suspendedFrom as Stage | null) ?? server.stage;
}

export function kindOfRequest(server: LoadedServer, stage: string): RequestKind {
  return stage === standingOf(server) ? 're-approval' : 'promotion';
}

/** Why this revision cannot move up until it is approved where it stands, or null. */
function promotionObstacle(server: LoadedServer, revision: LoadedRevision): string | null {
  if (server.stage === 'suspended') return 'It is suspended';
  if (revision.id !== server.live.id) return 'This is a candidate';
  return leftApproval(revision, server.approval) ? 'It has changed since its approval' : null;
}

/** The stage that would be asked for next. */
export function suggestedStage(server: LoadedServer, revision: LoadedRevision): DeployedStage {
  const standing = standingOf(server);
  if (!isDeployed(standing)) return 'sandbox';
  const lapsing = server.approval?.provisional || (server.approval && server.approval.expiresAt <= now());
  return lapsing || promotionObstacle(server, revision) ? standing : (nextStage(standing) ?? standing);
}

/** Why this stage cannot be asked for or granted, or null. Stages are taken one at a time. */
export function stageRefusal(server: LoadedServer, revision: LoadedRevision, stage: DeployedStage): string | null {
  const standing = standingOf(server);
  if (!isAudited(server.stage) || server.suspendedFrom === 'intake') {
    return `${server.name} is ${server.stage}. A reviewer must reinstate it first.`;
  }
  if (stage === standing) return null;
  if (stage !== nextStage(standing)) {
    return `Stages are taken one at a time, and ${server.name} is in ${stageName(standing)}. Ask for ${stageName(suggestedStage(server, revision))}.`;
  }
  const obstacle = promotionObstacle(server, revision);
  return obstacle && `${obstacle}, so it needs re-approval for ${stageName(standing)} before it can move up.`;
}
