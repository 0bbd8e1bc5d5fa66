import { createPublicKey } from 'node:crypto';
import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { authorizeJudge, conflictOfInterest } from '@/lib/access/independence';
import { lockServer, requireActive, revisionOf, revisionsOf, type LoadedServer } from '@/lib/inventory/load-server';
import type { Target } from '@/lib/inventory/revision-choice';
import { now } from '@/lib/platform/clock';
import { Prisma } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { digestOf } from '@/lib/platform/hash';
import { doWork, type Work } from '@/lib/trail/work';
import { requireAddress } from './address';
import type { cardKeysInputSchema, casesInputSchema, Permits, permitsInputSchema } from './schemas';
import { probeAfresh } from './store-connection';
import { storedSetupOf, type StoredSetup } from './stored-setup';

const MAX_SETUP_CHARS = 64 * 1024;
const PRIVATE_MEMBERS = ['d', 'p', 'q', 'dp', 'dq', 'qi', 'k', 'priv'];

/** A reviewer's word on one address. */
export async function setPermits(target: Target, input: z.output<typeof permitsInputSchema>): Promise<void> {
  const { actor } = target;
  const given = {
    isPublic: input.isPublic,
    testInstance: input.testInstance,
    optIns: [...new Set(input.optIns)].sort(),
  };
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, target.id);
    requireAddress(server, target, 'access:vouch');
    await authorizeJudge(work.tx, actor, 'access:vouch', server);
    const revision = revisionOf(server, target.revision);
    if (input.target !== undefined && input.target !== revision.target) {
      throw new AppError('conflict', 'The address changed while you were reading. Look again.');
    }
    const permits: Permits = { ...given, givenBy: actor.name, givenAt: now().toISOString() };
    const accessPermits = given.isPublic || given.testInstance || given.optIns.length > 0 ? permits : Prisma.DbNull;
    const sharing = revisionsOf(server).filter((other) => other.target === revision.target);
    await work.tx.revision.updateMany({ where: { id: { in: sharing.map(({ id }) => id) } }, data: { accessPermits } });
    await probeAfresh(work, sharing);
    const teamOfOne = conflictOfInterest(actor, server) !== null;
    work.record('access-permits.changed', server.id, { target: revision.target, ...given, teamOfOne });
  });
}

async function storeSetup(work: Work, server: LoadedServer, change: Partial<StoredSetup>): Promise<void> {
  requireActive(server);
  const accessSetup = JSON.stringify({ ...storedSetupOf(server), ...change });
  if (accessSetup.length > MAX_SETUP_CHARS) {
    throw new AppError('too-large', 'The cases and keys are over 64 KB together. Shorten the arguments.');
  }
  await work.tx.server.update({ where: { id: server.id }, data: { accessSetup }, select: { id: true } });
  await probeAfresh(work, revisionsOf(server));
}

export async function setCases({ actor, id }: Target, input: z.output<typeof casesInputSchema>): Promise<void> {
  const { cases, otherResource } = input;
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, id);
    authorize(actor, 'servers:edit', server);
    await storeSetup(work, server, { cases, otherResource });
    const names = cases.map(({ tool, resource }) => storable(tool ?? resource ?? ''));
    work.record('access-cases.changed', id, { cases: names });
  });
}

function requirePublicKey(key: Record<string, unknown>): void {
  if (PRIVATE_MEMBERS.some((member) => member in key)) {
    throw new AppError('invalid', 'This is a private or shared key, and was not stored. Give the public key alone.');
  }
  try {
    createPublicKey({ key, format: 'jwk' });
  } catch {
    throw new AppError('invalid', 'This is not a public key in JWK form. Ask the publisher for its JWK or JWK set.');
  }
}

export async function setCardKeys({ actor, id }: Target, input: z.output<typeof cardKeysInputSchema>): Promise<void> {
  input.keys.forEach(requirePublicKey);
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, id);
    await authorizeJudge(work.tx, actor, 'access:vouch', server);
    await storeSetup(work, server, { cardKeys: input.keys });
    work.record('card-keys.changed', id, { keys: input.keys.map((key) => digestOf(key)) });
  });
}
