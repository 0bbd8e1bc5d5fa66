import type { z } from 'zod';
import { judgeRefusal } from '@/lib/access/independence';
import { refusal, type Actor } from '@/lib/access/permissions';
import { namedIn } from '@/lib/gateway/callers/directory';
import { loadServer, revisionOf } from '@/lib/inventory/load-server';
import type { DeployedStage } from '@/lib/inventory/stages';
import { db } from '@/lib/platform/db';
import { readSettings } from '@/lib/settings/read-settings';
import { ALREADY_VOTED, tableRefusal } from './approve-request';
import { assess } from './assess';
import { ALREADY_REQUESTED } from './request-stage';
import { findOpenRequest } from './requests';
import type { Decision, decisionQuerySchema } from './schemas';
import { kindOfRequest, stageRefusal, suggestedStage } from './standing';
import { defaultTerms, standingVotes, toolsOnOffer } from './terms';
import { untestedOf } from './untested';
import { requestView } from './views';

export async function getDecision(
  actor: Actor,
  serverId: string,
  query: z.output<typeof decisionQuerySchema>,
): Promise<Decision> {
  const tx = db();
  const server = await loadServer(tx, serverId);
  const open = await findOpenRequest(tx, serverId);
  const choice = query.revision ?? (open && open.revisionId === server.candidateId ? 'candidate' : 'live');
  const revision = revisionOf(server, choice);
  const requested = open?.revisionId === revision.id ? (open.stage as DeployedStage) : null;
  // A promotion that a change has overtaken gives way to the re-approval that must come first.
  const stage =
    query.stage ??
    (requested && !stageRefusal(server, revision, requested) ? requested : suggestedStage(server, revision));
  const request = stage === requested ? open : null;

  const assessment = await assess(tx, server, revision, stage);
  const { verdict, reasons, rows, changes, harmless, basis, policyVersion, facts } = assessment;
  const votes = await standingVotes(tx, request, basis);
  const approversNeeded = (await readSettings()).teamOfOne ? 1 : assessment.approvers;
  const outOfTurn = stageRefusal(server, revision, stage);
  const { allowedTools, audience, admits } = votes[0] ?? defaultTerms(server, assessment);
  const { people, workloads } = await namedIn(tx, admits);
  const results = await tx.result.findMany({ where: { revisionId: revision.id }, orderBy: { rule: 'asc' } });
  const { worksheet, identities, settings } = facts;
  const { incidentContact, rollbackSteps, deployedBy, changeNotice } = facts.record;

  return {
    ...{ stage, verdict, reasons, rows, changes, harmless, basis, policyVersion, approversNeeded },
    revision: choice,
    revisionId: revision.id,
    kind: kindOfRequest(server, stage),
    snapshotId: revision.snapshotId,
    snapshotDigest: facts.snapshot?.digest ?? null,
    untested: untestedOf({ facts, rows, results, behaviourProblem: revision.behaviourProblem }),
    answers: {
      ...{ worksheet, identities, incidentContact, rollbackSteps, deployedBy, changeNotice },
      scopes: settings.scopes,
      destinations: settings.destinations,
    },
    request: request && requestView(request),
    approvedSoFar: votes.map(({ id, name }) => ({ id, name })),
    tools: toolsOnOffer(assessment),
    terms: { allowedTools, audience, admits },
    audienceNames: [...people, ...workloads],
    refusals: {
      request: refusal(actor, 'stages:request', server) ?? outOfTurn ?? (request && ALREADY_REQUESTED),
      review: await judgeRefusal(tx, actor, 'stages:decide', server),
      approve:
        (await judgeRefusal(tx, actor, 'stages:decide', server, request?.requestedById)) ??
        outOfTurn ??
        (request ? null : 'Nobody has requested this yet.') ??
        tableRefusal(assessment) ??
        (approversNeeded > votes.length && votes.some(({ id }) => id === actor.id) ? ALREADY_VOTED : null),
    },
  };
}
