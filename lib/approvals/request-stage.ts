import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { lockServer, revisionOf } from '@/lib/inventory/load-server';
import { stageName } from '@/lib/inventory/stages';
import { AppError } from '@/lib/platform/errors';
import { doWork } from '@/lib/trail/work';
import { closeRequests, findOpenRequest, openRequest } from './requests';
import type { requestInputSchema, RequestView } from './schemas';
import { stageRefusal } from './standing';
import { requestView } from './views';

export const ALREADY_REQUESTED = 'This has been requested, and awaits a reviewer.';

/** A request may be made with rows still unmet: some of them are for the reviewer to meet. */
export async function requestStage(
  actor: Actor,
  serverId: string,
  input: z.output<typeof requestInputSchema>,
): Promise<RequestView> {
  const { stage, note } = input;
  return doWork(actor, async (work) => {
    const server = await lockServer(work.tx, serverId);
    authorize(actor, 'stages:request', server);
    const revision = revisionOf(server, input.revision);
    const refusal = stageRefusal(server, revision, stage);
    if (refusal) throw new AppError('conflict', refusal);

    const open = await findOpenRequest(work.tx, serverId);
    if (open?.revisionId === revision.id && open.stage === stage) throw new AppError('conflict', ALREADY_REQUESTED);
    await closeRequests(work, { serverId }, 'withdrawn', `Replaced by a request for ${stageName(stage)}.`);
    return requestView(await openRequest(work, server, { revisionId: revision.id, stage, note }));
  });
}
