import { z } from 'zod';

export const ROLES = ['admin', 'reviewer', 'owner', 'viewer'] as const;
export const roleSchema = z.enum(ROLES);
export type Role = z.infer<typeof roleSchema>;

export const ROLE_DESCRIPTIONS: Record<Role, string> = {
  admin: 'Everything a reviewer does, plus people, policy and settings.',
  reviewer: 'Approves stages, triages findings and accepts evidence.',
  owner: 'Adds servers, requests stages and answers findings on their own servers.',
  viewer: 'Reads posture, servers and findings.',
};

export const TOKEN_SCOPES = ['read', 'audit', 'write', 'evidence', 'telemetry', 'admin'] as const;
export const tokenScopeSchema = z.enum(TOKEN_SCOPES);
export type TokenScope = z.infer<typeof tokenScopeSchema>;

export const SCOPE_DESCRIPTIONS: Record<TokenScope, string> = {
  read: 'Read servers, findings, posture, the trail and the call log.',
  audit: 'Start audits.',
  write: 'Add and edit servers, answer findings, request stages, suspend.',
  evidence: 'Upload and download evidence.',
  telemetry: 'Send another gateway’s events to the call log.',
  admin: 'Read and change settings.',
};

/** `own` is a grant on the servers that the person owns. */
type Grants = Partial<Record<Role, 'all' | 'own'>>;

const ADMIN: Grants = { admin: 'all' };
const REVIEWERS: Grants = { ...ADMIN, reviewer: 'all' };
const OWNERS: Grants = { ...REVIEWERS, owner: 'own' };
const EVERYONE: Grants = { ...REVIEWERS, owner: 'all', viewer: 'all' };

/** The one permission table. `scope` is what an API token needs; null means that only a signed-in person may. */
export const PERMISSIONS = {
  'fleet:read': { roles: EVERYONE, scope: 'read', does: 'read servers, findings and posture' },
  'account:manage': { roles: EVERYONE, scope: null, does: 'manage passwords, sessions and tokens' },
  'samples:repair': { roles: EVERYONE, scope: 'write', does: 'repair the demo’s sample servers' },
  'servers:add': { roles: OWNERS, scope: 'write', does: 'add servers' },
  'servers:edit': { roles: OWNERS, scope: 'write', does: 'change a server' },
  'servers:connect': { roles: OWNERS, scope: null, does: 'sign in to a server in the browser' },
  'servers:assign': { roles: REVIEWERS, scope: 'write', does: 'set a server’s owner or risk tier' },
  'audits:run': { roles: OWNERS, scope: 'audit', does: 'start an audit' },
  'findings:answer': { roles: OWNERS, scope: 'write', does: 'acknowledge or comment on a finding' },
  'findings:triage': { roles: REVIEWERS, scope: null, does: 'grant exceptions or mark false positives' },
  'stages:request': { roles: OWNERS, scope: 'write', does: 'request a stage' },
  'stages:decide': { roles: REVIEWERS, scope: null, does: 'approve or decide on a stage' },
  'stages:suspend': { roles: REVIEWERS, scope: 'write', does: 'suspend a server' },
  'network:authorise': { roles: REVIEWERS, scope: null, does: 'authorise a network for listing' },
  'access:vouch': { roles: REVIEWERS, scope: null, does: 'vouch for an address or pin its keys' },
  'evidence:read': { roles: OWNERS, scope: 'evidence', does: 'read evidence' },
  'evidence:add': { roles: OWNERS, scope: 'evidence', does: 'add evidence' },
  'evidence:review': { roles: REVIEWERS, scope: null, does: 'accept or decline evidence' },
  'callers:manage': { roles: REVIEWERS, scope: null, does: 'manage workloads or shared credentials' },
  'gateway-rules:edit': { roles: REVIEWERS, scope: null, does: 'edit gateway rules' },
  'held-calls:read': { roles: EVERYONE, scope: null, does: 'read held calls' },
  'held-calls:decide': { roles: REVIEWERS, scope: null, does: 'approve or decline held calls' },
  'calls:read': { roles: OWNERS, scope: 'read', does: 'read the call log' },
  'calls:send': { roles: ADMIN, scope: 'telemetry', does: 'send events to the call log' },
  'tasks:read': { roles: REVIEWERS, scope: 'read', does: 'read synthetic tasks' },
  'tasks:run': { roles: REVIEWERS, scope: 'audit', does: 'run synthetic tasks' },
  'tasks:edit': { roles: REVIEWERS, scope: null, does: 'edit synthetic tasks' },
  'trail:read': { roles: REVIEWERS, scope: 'read', does: 'read the trail' },
  'policy:edit': { roles: ADMIN, scope: null, does: 'edit the policy' },
  'settings:manage': { roles: ADMIN, scope: 'admin', does: 'manage settings' },
  'people:manage': { roles: ADMIN, scope: null, does: 'manage people' },
} as const satisfies Record<string, { roles: Grants; scope: TokenScope | null; does: string }>;
export type Permission = keyof typeof PERMISSIONS;

export const actorSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  role: roleSchema,
  /** Null for a person in a browser. */
  token: z.object({ name: z.string(), scopes: z.array(tokenScopeSchema) }).nullable(),
});
export type Actor = z.infer<typeof actorSchema> & { sessionId?: string };

/** Why the actor may not, or null when they may. Without `server`, an owner's grant is taken to apply. */
export function refusal(actor: Actor, permission: Permission, server?: { ownerId: string | null }): string | null {
  const { roles, scope, does } = PERMISSIONS[permission];
  const grant = roles[actor.role];
  if (!grant) return `The ${actor.role} role cannot ${does}. Ask an admin if you need to.`;
  if (actor.token && !scope) return `An API token cannot ${does}. Sign in to the portal.`;
  if (actor.token && scope && !actor.token.scopes.includes(scope)) {
    return `This token needs the "${scope}" scope to ${does}.`;
  }
  if (grant === 'own' && server && server.ownerId !== actor.id) return `Only its owner or a reviewer can ${does}.`;
  return null;
}

export function can(actor: Actor, permission: Permission, server?: { ownerId: string | null }): boolean {
  return refusal(actor, permission, server) === null;
}
