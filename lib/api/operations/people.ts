import { z } from 'zod';
import { acceptInvitation, readInvitation } from '@/lib/access/accept-invitation';
import { changePassword } from '@/lib/access/change-password';
import { invite, listInvitations, resetPassword, revokeInvitation } from '@/lib/access/invitations';
import {
  acceptInvitationSchema,
  invitationInputSchema,
  invitationSchema,
  issuedInvitationSchema,
  issuedTokenSchema,
  linkTokenSchema,
  meSchema,
  passwordChangeSchema,
  sessionSchema,
  tokenInputSchema,
  tokenSchema,
  userChangeSchema,
  userQuerySchema,
  userSchema,
} from '@/lib/access/schemas';
import { endSession, listSessions } from '@/lib/access/sessions';
import { describeSso, setMappings, unlinkUser } from '@/lib/access/sso/manage';
import { groupMappingsInputSchema, singleSignOnSchema } from '@/lib/access/sso/schemas';
import { createToken, listTokens, revokeToken } from '@/lib/access/tokens';
import { changeUser, describeActor, listOwners, listUsers, signOutUser } from '@/lib/access/users';
import { refSchema } from '@/lib/platform/fields';
import { pageOf } from '@/lib/platform/paging';
import { listOf, nothing, operation } from '../operation';

export const peopleOperations = {
  'GET /me': operation({
    summary: 'Who the caller is',
    permission: 'fleet:read',
    reply: meSchema,
    run: ({ actor }) => describeActor(actor),
  }),
  'PUT /me/password': operation({
    summary: 'Change one’s password, which ends one’s other sessions',
    permission: 'account:manage',
    body: passwordChangeSchema,
    reply: nothing,
    run: ({ actor, body }) => changePassword(actor, body),
  }),
  'GET /sessions': operation({
    summary: 'List one’s sessions',
    permission: 'account:manage',
    reply: listOf(sessionSchema),
    run: async ({ actor }) => ({ items: await listSessions(actor) }),
  }),
  'DELETE /sessions/{id}': operation({
    summary: 'End one of one’s sessions',
    permission: 'account:manage',
    reply: nothing,
    run: ({ actor, id }) => endSession(actor, id),
  }),
  'GET /tokens': operation({
    summary: 'List one’s API tokens',
    permission: 'account:manage',
    reply: listOf(tokenSchema),
    run: async ({ actor }) => ({ items: await listTokens(actor) }),
  }),
  'POST /tokens': operation({
    summary: 'Create an API token',
    permission: 'account:manage',
    body: tokenInputSchema,
    reply: issuedTokenSchema,
    status: 201,
    run: ({ actor, body }) => createToken(actor, body),
  }),
  'DELETE /tokens/{id}': operation({
    summary: 'Revoke one of one’s API tokens',
    permission: 'account:manage',
    reply: nothing,
    run: ({ actor, id }) => revokeToken(actor, id),
  }),
  'GET /owners': operation({
    summary: 'List the people who can own a server or an exception',
    permission: 'fleet:read',
    reply: listOf(refSchema),
    run: async () => ({ items: await listOwners() }),
  }),
  'GET /users': operation({
    summary: 'List people',
    permission: 'people:manage',
    query: userQuerySchema,
    reply: pageOf(userSchema),
    run: ({ actor, query }) => listUsers(actor, query),
  }),
  'PATCH /users/{id}': operation({
    summary: 'Change a person’s role, groups or tenant, or disable them',
    permission: 'people:manage',
    body: userChangeSchema,
    reply: nothing,
    run: ({ actor, id, body }) => changeUser(actor, id, body),
  }),
  'DELETE /users/{id}/sessions': operation({
    summary: 'End a person’s sessions and revoke their API and gateway tokens',
    permission: 'people:manage',
    reply: nothing,
    run: ({ actor, id }) => signOutUser(actor, id),
  }),
  'POST /users/{id}/password-resets': operation({
    summary: 'Void a person’s password, sessions and tokens, and get a link that sets a new password',
    permission: 'people:manage',
    reply: issuedInvitationSchema,
    status: 201,
    run: ({ actor, id }) => resetPassword(actor, id),
  }),
  'DELETE /users/{id}/identity': operation({
    summary: 'Unlink a person from the identity provider, which ends their sessions and tokens',
    permission: 'people:manage',
    reply: nothing,
    run: ({ actor, id }) => unlinkUser(actor, id),
  }),
  'GET /single-sign-on': operation({
    summary: 'Get the identity provider and the mappings of its groups',
    permission: 'people:manage',
    reply: singleSignOnSchema,
    run: ({ actor }) => describeSso(actor),
  }),
  'PUT /single-sign-on/mappings': operation({
    summary: 'Set which groups give which role, audiences and tenant, and apply that to everyone',
    permission: 'people:manage',
    body: groupMappingsInputSchema,
    reply: nothing,
    run: ({ actor, body }) => setMappings(actor, body),
  }),
  'GET /invitations': operation({
    summary: 'List unused invitations and reset links',
    permission: 'people:manage',
    reply: listOf(invitationSchema),
    run: async ({ actor }) => ({ items: await listInvitations(actor) }),
  }),
  'POST /invitations': operation({
    summary: 'Invite a person',
    permission: 'people:manage',
    body: invitationInputSchema,
    reply: issuedInvitationSchema,
    status: 201,
    run: ({ actor, body }) => invite(actor, body),
  }),
  'DELETE /invitations/{id}': operation({
    summary: 'Revoke an invitation',
    permission: 'people:manage',
    reply: nothing,
    run: ({ actor, id }) => revokeInvitation(actor, id),
  }),
  'POST /invitation-previews': operation({
    summary: 'Show what a one-time link is for',
    permission: 'link-holder',
    body: linkTokenSchema,
    reply: invitationSchema,
    run: ({ body }) => readInvitation(body.token),
  }),
  'POST /invitation-acceptances': operation({
    summary: 'Use a one-time link to create an account or set a password',
    permission: 'link-holder',
    body: acceptInvitationSchema,
    reply: z.object({ email: z.string() }),
    run: ({ body }) => acceptInvitation(body),
  }),
};
