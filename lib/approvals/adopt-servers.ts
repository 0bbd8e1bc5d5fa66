import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { authorizeJudge, conflictOfInterest } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { lockServer } from '@/lib/inventory/load-server';
import { stageName } from '@/lib/inventory/stages';
import { db } from '@/lib/platform/db';
import { AppError, isAppError } from '@/lib/platform/errors';
import { doWork, type Work } from '@/lib/trail/work';
import { assess } from './assess';
import { grantApproval } from './grant-approval';
import { closeRequests } from './requests';
import type { adoptionInputSchema, adoptionResultSchema } from './schemas';
import { isSatisfied } from './table/schemas';
import { defaultTerms, toolsOnOffer } from './terms';

type Input = z.output<typeof adoptionInputSchema>;

/** Returns the gaps. */
async function adopt(work: Work, actor: Actor, serverId: string, { stage, reason }: Input): Promise<string[]> {
  const { tx } = work;
  const server = await lockServer(tx, serverId);
  await authorizeJudge(tx, actor, 'stages:decide', server);
  if (server.stage !== 'intake') throw new AppError('conflict', `It is past intake (${stageName(server.stage)}).`);
  // Otherwise rolling back to intake and adopting again would be a way round the table.
  if ((await tx.approval.count({ where: { serverId } })) > 0) {
    throw new AppError('conflict', 'It has had an approval before. Request its stages instead.');
  }
  const assessment = await assess(tx, server, server.live, stage);
  if (!assessment.facts.snapshot?.listing.complete) {
    throw new AppError(
      'conflict',
      'No audit has listed all its tools yet, so there is no baseline. Get one through first.',
    );
  }

  await closeRequests(work, { serverId }, 'withdrawn', 'The server was adopted.');
  await grantApproval(work, server, assessment, {
    kind: 'adoption',
    note: reason,
    ...defaultTerms(server, assessment),
    // It is in use as it is.
    allowedTools: [...new Set(toolsOnOffer(assessment).map(({ name }) => name))].sort(),
    approvers: [{ id: actor.id, name: actor.name }],
    teamOfOne: conflictOfInterest(actor, server) !== null,
  });
  return assessment.rows.filter(({ status }) => !isSatisfied(status)).map(({ title }) => title);
}

/** Each server on its own, so that one that cannot be adopted does not hold up the rest. */
export async function adoptServers(actor: Actor, input: Input): Promise<z.output<typeof adoptionResultSchema>> {
  authorize(actor, 'stages:decide');
  const known = await db().server.findMany({
    where: { id: { in: input.serverIds } },
    select: { id: true, name: true },
  });
  const result: z.output<typeof adoptionResultSchema> = { adopted: [], refused: [] };
  for (const id of new Set(input.serverIds)) {
    const server = known.find((one) => one.id === id) ?? { id, name: id };
    try {
      result.adopted.push({ ...server, gaps: await doWork(actor, (work) => adopt(work, actor, id, input)) });
    } catch (error) {
      if (!isAppError(error)) throw error;
      result.refused.push({ ...server, message: error.message });
    }
  }
  return result;
}
