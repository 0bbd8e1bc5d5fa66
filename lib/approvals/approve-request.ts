import type { z } from 'zod';
import { authorizeJudge, conflictOfInterest } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { normalAdmits } from '@/lib/gateway/callers/audience';
import { requireKnown } from '@/lib/gateway/callers/directory';
import type { DeployedStage } from '@/lib/inventory/stages';
import { AppError } from '@/lib/platform/errors';
import { digestOf } from '@/lib/platform/hash';
import { readSettings } from '@/lib/settings/read-settings';
import { doWork } from '@/lib/trail/work';
import { assess, requireBasis, type Assessment } from './assess';
import { grantApproval } from './grant-approval';
import { closeRequests, lockOpenRequest } from './requests';
import type { approveInputSchema, approveResultSchema, RequestKind, Terms } from './schemas';
import { stageRefusal } from './standing';
import { allowsApproval } from './table/schemas';
import { defaultTerms, standingVotes, toolsOnOffer } from './terms';
import { approvalView } from './views';

export const ALREADY_VOTED = 'You have approved this already. Another reviewer must approve too.';

export function tableRefusal({ verdict, reasons }: Assessment): string | null {
  if (allowsApproval(verdict)) return null;
  const more = reasons.length > 1 ? ` (and ${reasons.length - 1} more)` : '';
  return `The table says ${verdict.replace('-', ' ')}. ${reasons[0]}${more}`;
}

function chooseTerms(offered: Terms, input: Partial<Terms>, assessment: Assessment): Terms {
  const allowedTools = [...new Set(input.allowedTools ?? offered.allowedTools)].sort();
  const known = new Set(toolsOnOffer(assessment).map(({ name }) => name));
  if (allowedTools.some((name) => !known.has(name))) {
    throw new AppError('invalid', 'An allowed tool is not in this snapshot. Choose from the decision’s `tools`.');
  }
  return {
    allowedTools,
    audience: input.audience ?? offered.audience,
    admits: normalAdmits(input.admits ?? offered.admits),
  };
}

/** The table is computed again under the server's lock, and must be the one that the reviewer read. */
export async function approveRequest(
  actor: Actor,
  requestId: string,
  input: z.output<typeof approveInputSchema>,
): Promise<z.output<typeof approveResultSchema>> {
  return doWork(actor, async (work) => {
    const { tx } = work;
    const { server, revision, request } = await lockOpenRequest(tx, requestId);
    await authorizeJudge(tx, actor, 'stages:decide', server, request.requestedById);
    const stage = request.stage as DeployedStage;
    const assessment = await assess(tx, server, revision, stage);
    requireBasis(assessment, input.basis);
    const refusal = stageRefusal(server, revision, stage) ?? tableRefusal(assessment);
    if (refusal) throw new AppError('conflict', refusal);

    const standing = await standingVotes(tx, request, assessment.basis);
    const terms = chooseTerms(standing[0] ?? defaultTerms(server, assessment), input, assessment);
    await requireKnown(tx, terms.admits);
    // Approvers agree on the same tools and audience, or the count starts again.
    const agreeing = standing.filter(
      ({ allowedTools, audience, admits }) => digestOf({ allowedTools, audience, admits }) === digestOf(terms),
    );
    const others = agreeing.filter(({ id }) => id !== actor.id);
    const votes = [...others, { id: actor.id, name: actor.name, basis: assessment.basis, ...terms }];
    const short = assessment.approvers - votes.length;

    if (short > 0 && !(await readSettings(tx)).teamOfOne) {
      if (others.length < agreeing.length) throw new AppError('conflict', ALREADY_VOTED);
      await tx.stageRequest.update({ where: { id: requestId }, data: { votes: votes.map((vote) => ({ ...vote })) } });
      work.record('request.endorsed', server.id, { requestId, stage, note: input.note });
      return { approval: null, approversStillNeeded: short };
    }

    await closeRequests(work, { id: requestId }, 'approved', input.note);
    const approval = await grantApproval(work, server, assessment, {
      ...terms,
      kind: request.kind as RequestKind,
      note: input.note,
      approvers: votes.map(({ id, name }) => ({ id, name })),
      teamOfOne: short > 0 || conflictOfInterest(actor, server, request.requestedById) !== null,
    });
    return { approval: approvalView(approval, approval.id), approversStillNeeded: 0 };
  });
}
