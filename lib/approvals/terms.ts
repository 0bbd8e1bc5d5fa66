import { peopleWho } from '@/lib/access/users';
import { toolsOf } from '@/lib/audit/snapshot/tools';
import { admitsOf, defaultAdmits } from '@/lib/gateway/callers/audience';
import type { LoadedServer } from '@/lib/inventory/load-server';
import type { DeployedStage } from '@/lib/inventory/stages';
import type { Tx } from '@/lib/platform/db';
import { storable, type Ref } from '@/lib/platform/fields';
import type { Assessment } from './assess';
import type { Decision, Terms } from './schemas';

/** One reviewer's approval, while more are needed. */
export interface Vote extends Ref, Terms {
  basis: string;
}

export const AUDIENCES: Record<DeployedStage, string> = {
  sandbox: 'The owner’s team, on a non-production tenant',
  pilot: 'A pilot group, on a non-production tenant',
  'limited-production': 'Named teams',
  production: 'Everyone',
};

export function toolsOnOffer({ facts }: Assessment): Decision['tools'] {
  const tools = facts.snapshot ? toolsOf(facts.snapshot.catalogue) : [];
  return tools.map(({ name, readOnly }) => ({ name: storable(name), readOnly }));
}

/** Early stages start read-only. */
export function isUsualAt(stage: string, { readOnly }: { readOnly: boolean }): boolean {
  return readOnly || (stage !== 'sandbox' && stage !== 'pilot');
}

/** Keeps the allowed tools and adds only what a new stage opens up, so a new or withheld tool is allowed on purpose. */
export function defaultTerms(server: LoadedServer, assessment: Assessment): Terms {
  const { stage } = assessment.facts;
  const { approval } = server;
  const renewing = approval?.stage === stage;
  const allowed = toolsOnOffer(assessment).filter(
    (tool) =>
      approval?.allowedTools.includes(tool.name) ||
      (isUsualAt(stage, tool) && !(approval && isUsualAt(approval.stage, tool))),
  );
  return {
    allowedTools: [...new Set(allowed.map(({ name }) => name))].sort(),
    audience: renewing ? approval.audience : AUDIENCES[stage],
    admits: renewing ? admitsOf(approval) : defaultAdmits(stage),
  };
}

/** Those given on this very table, by people who may still approve. */
export async function standingVotes(
  tx: Tx,
  request: { votes: unknown; stage: string } | null,
  basis: string,
): Promise<Vote[]> {
  const votes = ((request?.votes ?? []) as Vote[]).filter((vote) => vote.basis === basis);
  if (!request || votes.length === 0) return [];
  const entitled = await tx.user.findMany({
    where: { id: { in: votes.map(({ id }) => id) }, ...peopleWho('stages:decide') },
    select: { id: true },
  });
  return votes
    .filter((vote) => entitled.some(({ id }) => id === vote.id))
    .map((vote) => ({ ...vote, admits: admitsOf({ ...vote, stage: request.stage }) }));
}
