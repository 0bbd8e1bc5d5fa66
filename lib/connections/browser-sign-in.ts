import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { findProvider } from '@/lib/audit/collect/oauth/find-provider';
import type { Grant } from '@/lib/audit/collect/oauth/grant';
import { isLoopback } from '@/lib/audit/collect/oauth/http';
import { finishSignIn, registerClient, startSignIn, type PendingSignIn } from '@/lib/audit/collect/oauth/sign-in';
import type { Who } from '@/lib/audit/collect/oauth/test-identity';
import { loadServer, lockServer, requireActive, type LoadedServer } from '@/lib/inventory/load-server';
import type { RevisionChoice, Target } from '@/lib/inventory/revision-choice';
import { after, MINUTE, now } from '@/lib/platform/clock';
import { config } from '@/lib/platform/config';
import { db, type SignInAttempt } from '@/lib/platform/db';
import { decrypt, encrypt } from '@/lib/platform/encryption';
import { AppError, isAppError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { sha256 } from '@/lib/platform/hash';
import { doWork, type Work } from '@/lib/trail/work';
import { requireAddress, withProvider } from './address';
import { CALLBACK_PATH, type Completion, type signInInputSchema } from './schemas';
import { storedSetupOf } from './stored-setup';
import { requireRoomFor, storeConnection } from './store-connection';

const ATTEMPT_LIFETIME = 10 * MINUTE;

interface Attempt {
  pending: PendingSignIn;
  revision: RevisionChoice;
  identity?: Who;
  clientId?: string;
  /** Set for a person's own sign-in, which the gateway uses and no audit does. */
  gateway?: 'user';
}

/** How the gateway takes over once a person's own sign-in has ended. */
export interface GatewaySignIn {
  store(
    work: Work,
    actor: Actor,
    server: LoadedServer,
    given: { origin: string; clientId?: string; secret: Grant },
  ): Promise<void>;
  refused(actor: Actor, serverId: string): Promise<void>;
}

export const attemptContext = ({
  stateHash,
  sessionId,
  serverId,
}: Pick<SignInAttempt, 'stateHash' | 'sessionId' | 'serverId'>) =>
  JSON.stringify(['sign-in', stateHash, sessionId, serverId]);

/** On loopback the session's cookie belongs to whichever name the person typed, so the browser must return to that. */
export function redirectUriFor(portalOrigin?: string): string {
  const portal = new URL(config().publicUrl);
  const typed = new URL(portalOrigin ?? portal);
  const same = isLoopback(portal) && isLoopback(typed) && typed.protocol === portal.protocol;
  return new URL(CALLBACK_PATH, (same && typed.port === portal.port ? typed : portal).origin).href;
}

export async function beginSignIn(target: Target, input: z.output<typeof signInInputSchema>): Promise<{ url: string }> {
  const { actor, id: serverId, revision } = target;
  const server = await loadServer(db(), serverId);
  const address = requireAddress(server, target, 'servers:connect');
  return beginAttempt(actor, server, address, input, { revision });
}

/** The caller has checked that the actor may. */
export async function beginAttempt(
  actor: Actor,
  server: LoadedServer,
  address: URL,
  input: z.output<typeof signInInputSchema>,
  { revision, gateway }: Pick<Attempt, 'revision' | 'gateway'>,
): Promise<{ url: string }> {
  const { identity, scopes, client: given } = input;
  const serverId = server.id;
  const { sessionId } = actor;
  if (!sessionId) throw new AppError('conflict', 'Connect needs a browser that is signed in to the portal.');
  await requireRoomFor(db(), serverId, address.origin, identity);

  const redirectUri = redirectUriFor(input.portalOrigin);
  const { url, pending } = await withProvider(async (options) => {
    const provider = await findProvider(address, options, given?.issuer);
    const client = given
      ? { id: given.id, secret: given.secret }
      : await registerClient(provider, redirectUri, options);
    const asIdentity = identity && { freshLogin: true, otherResource: storedSetupOf(server).otherResource };
    return startSignIn({ provider, client, redirectUri, scopes, ...asIdentity });
  });

  const key = { stateHash: sha256(pending.state), sessionId, serverId };
  const attempt: Attempt = { pending, revision, identity, clientId: given?.id, gateway };
  await doWork(actor, async (work) => {
    await work.tx.signInAttempt.deleteMany({ where: { sessionId, serverId, problem: { not: null } } });
    const ciphertext = encrypt(JSON.stringify(attempt), attemptContext(key));
    await work.tx.signInAttempt.create({ data: { ...key, ciphertext, expiresAt: after(now(), ATTEMPT_LIFETIME) } });
    work.record('connection.started', serverId, {
      ...{ identity: identity?.name ?? null, origin: address.origin, gateway },
      issuer: storable(pending.provider.issuer),
      scopes: pending.scopes.map(storable),
    });
  });
  return { url };
}

/** Of several requests with one state, only one gets the attempt. Another session's request leaves it unspent. */
async function spendAttempt({ sessionId = '' }: Actor, state: string): Promise<[SignInAttempt, Attempt]> {
  const where = { stateHash: sha256(state), sessionId, expiresAt: { gt: now() }, ciphertext: { not: null } };
  const row = await db().signInAttempt.findFirst({ where });
  if (row?.ciphertext && (await db().signInAttempt.updateMany({ where, data: { ciphertext: null } })).count === 1) {
    return [row, JSON.parse(decrypt(row.ciphertext, attemptContext(row)).toString())];
  }
  throw new AppError('not-found', 'This sign-in has expired, was used, or began in another session. Connect again.');
}

/** `query` is what the browser came back with. */
export async function completeSignIn(actor: Actor, query: string, forGateway: GatewaySignIn): Promise<Completion> {
  const callback = new URLSearchParams(query);
  const [{ stateHash, serverId }, attempt] = await spendAttempt(actor, callback.get('state') ?? '');
  const { pending, revision, identity, clientId, gateway } = attempt;
  const { origin } = pending.provider;
  const page = `/servers/${serverId}/${gateway ? 'gateway' : 'access'}${revision === 'candidate' ? '?revision=candidate' : ''}`;
  try {
    const grant = await withProvider((options) => finishSignIn(pending, callback, options));
    const secret = { ...grant, redirectUri: pending.redirectUri };
    await doWork(actor, async (work) => {
      const server = await lockServer(work.tx, serverId);
      if (gateway) return forGateway.store(work, actor, server, { origin, clientId, secret });
      authorize(actor, 'servers:connect', server);
      requireActive(server);
      await storeConnection(work, server, { origin, identity, clientId, secret });
    });
    return { page, problem: null };
  } catch (error) {
    if (!isAppError(error)) throw error;
    const problem = error.message;
    await doWork(actor, async (work) => {
      // Kept here for the page to show, because text in its address could be anyone's.
      await work.tx.signInAttempt.updateMany({ where: { stateHash }, data: { problem } });
      work.record('connection.refused', serverId, {
        identity: identity?.name ?? null,
        origin,
        gateway,
        reason: problem,
      });
      if (gateway) work.afterCommit(() => forGateway.refused(actor, serverId));
    });
    return { page, problem };
  }
}

/** Why this session's last sign-in to a server failed, for as long as the attempt would have lasted. */
export async function failedSignInOf({ sessionId = '' }: Actor, serverId: string): Promise<string | null> {
  const where = { serverId, sessionId, problem: { not: null }, expiresAt: { gt: now() } };
  return (await db().signInAttempt.findFirst({ where, select: { problem: true } }))?.problem ?? null;
}

export async function forgetExpiredAttempts(): Promise<void> {
  await db().signInAttempt.deleteMany({ where: { expiresAt: { lte: now() } } });
}
