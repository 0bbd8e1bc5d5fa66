import { randomBytes } from 'node:crypto';
import { after, DAY, now } from '@/lib/platform/clock';
import { config } from '@/lib/platform/config';
import type { Invitation, Tx } from '@/lib/platform/db';
import { sha256 } from '@/lib/platform/hash';
import type { Role } from './permissions';
import type { InvitationView, IssuedInvitation } from './schemas';

type LinkKind = InvitationView['kind'];

const LIFETIMES: Record<LinkKind, number> = { setup: DAY, invite: 7 * DAY, reset: DAY };

export function invitationView({ id, kind, email, role, expiresAt }: Invitation): InvitationView {
  return { id, kind: kind as LinkKind, email, role: role as Role, expiresAt: expiresAt.toISOString() };
}

/** Replaces any earlier link for the same person. The token is in the fragment, which no log or proxy sees. */
export async function issueLink(tx: Tx, kind: LinkKind, email: string | null, role: Role): Promise<IssuedInvitation> {
  const token = randomBytes(32).toString('base64url');
  await tx.invitation.deleteMany({ where: { email } });
  const invitation = await tx.invitation.create({
    data: { kind, email, role, tokenHash: sha256(token), createdAt: now(), expiresAt: after(now(), LIFETIMES[kind]) },
  });
  return { ...invitationView(invitation), link: new URL(`/welcome#${token}`, config().publicUrl).href };
}
