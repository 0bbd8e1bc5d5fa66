import { now } from '@/lib/platform/clock';
import type { User } from '@/lib/platform/db';
import { takeTurn } from '@/lib/platform/lock';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork, type Author, type Work } from '@/lib/trail/work';
import { startSession } from '../sessions';
import type { Profile } from './claims';
import { applyEntitlement, entitlementOf, readMappings, type Entitlement } from './entitlement';
import { SsoRefused, type Refusal } from './refusals';

const PROVIDER: Author = { id: null, name: 'Single sign-on' };
const GROUPS_IN_TRAIL = 50;

/** Links the account that has this verified address, or makes one. */
async function firstSignIn(work: Work, profile: Profile, entitlement: Entitlement): Promise<User | Refusal> {
  const { tx } = work;
  const { issuer, subject, email, groups } = profile;
  if (!email) return 'no-email';
  const existing = await tx.user.findUnique({ where: { email }, include: { identity: true } });
  // Some providers never say that an address is verified, so that is asked only of one that is somebody's already.
  const isTaken = existing !== null || (await tx.invitation.count({ where: { email, expiresAt: { gt: now() } } })) > 0;
  if (isTaken && !profile.emailVerified) return 'unverified-email';
  if (existing?.disabledAt) return 'disabled';
  // An address can pass to a new colleague. An identity at a former provider is replaced.
  if (existing?.identity?.issuer === issuer) return 'other-identity';

  const user =
    existing ??
    (await tx.user.create({ data: { email, name: profile.name ?? email, createdAt: now(), ...entitlement } }));
  if (!existing) work.by(user).record('user.joined', null, { email, role: user.role });
  const identity = { issuer, subject, groups };
  await tx.identity.upsert({ where: { userId: user.id }, create: { userId: user.id, ...identity }, update: identity });
  await tx.invitation.deleteMany({ where: { email, kind: 'invite' } });
  work.record('user.linked', null, { email, issuer, subject });
  return user;
}

/** Takes a new name, and a new address if it is verified and free. */
async function followProfile({ tx, record }: Work, user: User, profile: Profile): Promise<User> {
  const offered = profile.emailVerified ? profile.email : null;
  const isFree = offered && (await tx.user.count({ where: { email: offered } })) === 0;
  const data = { name: profile.name ?? user.name, email: isFree ? offered : user.email };
  const changes = fieldChanges({ name: user.name, email: user.email }, data);
  if (changes.length === 0) return user;
  // A link names an address, and must not outlive the address's owner.
  if (isFree) await tx.invitation.deleteMany({ where: { email: { in: [user.email, offered] } } });
  record('user.changed', null, { email: data.email, changes });
  return tx.user.update({ where: { id: user.id }, data });
}

async function accountFor(work: Work, profile: Profile): Promise<User | Refusal> {
  const { tx } = work;
  const { issuer, subject, groups } = profile;
  const entitlement = entitlementOf(groups, await readMappings(tx));
  const known = await tx.user.findFirst({ where: { identity: { issuer, subject } } });
  if (known) await tx.identity.update({ where: { userId: known.id }, data: { groups } });
  if (known?.disabledAt) return 'disabled';
  if (!entitlement) {
    if (known) await applyEntitlement(work, known, null);
    return 'no-group';
  }

  const user = known ?? (await firstSignIn(work, profile, entitlement));
  if (typeof user === 'string') return user;
  await applyEntitlement(work, user, entitlement);
  if (entitlement.role === 'admin') await tx.invitation.deleteMany({ where: { kind: 'setup' } });
  return followProfile(work, user, profile);
}

/** Returns the new session's id. A refusal is thrown after the commit, which keeps its consequences and its event. */
export async function admit(profile: Profile, userAgent: string): Promise<string> {
  const outcome = await doWork(PROVIDER, async (work) => {
    await takeTurn(work.tx, 'people');
    const account = await accountFor(work, profile);
    if (typeof account !== 'string') return startSession(work.by(account), account, userAgent, 'sso');
    const [email, groups] = [profile.email ?? profile.subject, profile.groups.slice(0, GROUPS_IN_TRAIL)];
    work.record('session.refused', null, { email, reason: account, groups });
    return new SsoRefused(account);
  });
  if (typeof outcome !== 'string') throw outcome;
  return outcome;
}
