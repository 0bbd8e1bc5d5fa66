import { authorize } from '@/lib/access/authorize';
import type { Permission } from '@/lib/access/permissions';
import { runsLocally } from '@/lib/inventory/kinds';
import {
  lockServer,
  requireActive,
  revisionOf,
  type LoadedRevision,
  type LoadedServer,
} from '@/lib/inventory/load-server';
import type { Target } from '@/lib/inventory/revision-choice';
import type { Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';

/** For changes that only make sense on a revision that runs in the sandbox. */
export async function lockLocal(
  tx: Tx,
  target: Target,
  permission: Permission,
): Promise<{ server: LoadedServer; revision: LoadedRevision }> {
  const server = await lockServer(tx, target.id);
  authorize(target.actor, permission, server);
  requireActive(server);
  const revision = revisionOf(server, target.revision);
  if (!runsLocally(revision.kind)) {
    throw new AppError(
      'conflict',
      `Only packages, images and local commands run in the sandbox, and ${server.name} is none of these.`,
    );
  }
  return { server, revision };
}
