import { z } from 'zod';

const text = z.string();
const reason = { reason: text };
const person = { email: text };
const finding = { findingId: text, rule: text, severity: text, tool: text.nullable() };
/** `identity` is null for the sign-in that audits use, and for a credential of the gateway. */
const connection = { identity: text.nullable(), origin: text, gateway: z.enum(['user', 'shared']).optional() };
const changes = z.array(z.object({ field: text, before: z.unknown(), after: z.unknown() }));

function event<Shape extends z.ZodRawShape>(
  label: string,
  shape: Shape,
): { label: string; payload: z.ZodObject<Shape> } {
  return { label, payload: z.object(shape) };
}

/** Every type of event, with its payload. Types are permanent, and a payload never holds a secret. */
export const EVENTS = {
  'user.joined': event('Joined', { ...person, role: text }),
  'user.invited': event('Invited a person', { ...person, role: text }),
  'user.invitation-revoked': event('Revoked an invitation', person),
  'user.changed': event('Changed a person’s access', { ...person, changes }),
  'user.password-changed': event('Changed their password', person),
  'user.password-reset': event('Reset a password', person),
  'user.linked': event('Linked an account to the identity provider', { ...person, issuer: text, subject: text }),
  'user.unlinked': event('Unlinked an account from the identity provider', person),
  'user.kept-as-admin': event('Kept the last admin, against their groups', person),
  'group-mappings.changed': event('Changed the group mappings', { changes }),
  'key.rotation-started': event('Began to rotate the encryption key', { keyId: text }),
  'key.rotated': event('Rotated the encryption key', { keyId: text, moved: z.number(), left: z.number() }),
  'session.refused': event('Refused a single sign-on', { ...person, reason: text, groups: z.array(text) }),
  'session.started': event('Signed in', { ...person, method: z.enum(['password', 'break-glass', 'sso']).optional() }),
  'session.throttled': event('Throttled sign-in attempts', person),
  'session.ended': event('Ended a session', { ...person, sessions: z.number() }),
  'token.created': event('Created an API token', { name: text, scopes: z.array(text) }),
  'token.revoked': event('Revoked an API token', { name: text }),
  'gateway-token.created': event('Created a gateway token', { name: text, holder: text }),
  'gateway-token.revoked': event('Revoked a gateway token', { name: text, holder: text }),
  'workload.added': event('Added a workload', {
    name: text,
    owner: text,
    groups: z.array(text),
    tenant: text.nullable(),
  }),
  'workload.changed': event('Changed a workload', { name: text, changes }),
  'own-gateway.recorded': event('Recorded the company’s own gateway', { name: text.nullable() }),
  'gateway-rules.changed': event('Changed gateway rules', { version: z.number(), changes, ...reason }),
  'held-call.decided': event('Decided on a held call', {
    heldCallId: text,
    tool: text,
    caller: text,
    status: text,
    payloadHash: text,
    note: text,
    teamOfOne: z.boolean(),
  }),
  'test-call.marked': event('Marked a test call', { traceId: text }),
  'call-source.saved': event('Saved a source of events', { name: text, changes }),
  'call-source.removed': event('Removed a source of events', { name: text }),
  'task-file.saved': event('Saved synthetic tasks', {
    name: text,
    version: z.number(),
    enabled: z.boolean(),
    gateway: text.nullable(),
    text,
  }),
  'task-file.removed': event('Removed synthetic tasks', { name: text }),
  'alert-channel.added': event('Added an alert channel', {
    name: text,
    kind: text,
    target: text,
    topics: z.array(text),
  }),
  'alert-channel.changed': event('Changed an alert channel', { name: text, changes }),
  'alert-channel.removed': event('Removed an alert channel', { name: text }),
  'alert-channel.tested': event('Tested an alert channel', { name: text, delivered: z.boolean() }),
  'registry.added': event('Added a registry', { name: text, kind: text, url: text }),
  'registry.changed': event('Changed a registry', { name: text, changes }),
  'registry.removed': event('Removed a registry', { name: text }),
  'registry.failed': event('Could not read a registry', { name: text, problem: text }),
  'registry.recovered': event('Read a registry again', { name: text }),
  'server.listed': event('Found the server in a registry', { registry: text, entry: text, target: text }),
  'server.unlisted': event('A registry no longer lists the server', { registry: text, entry: text }),
  'alert.retried': event('Retried a delivery', { channel: text, title: text }),
  'settings.changed': event('Changed settings', { changes }),
  'policy.changed': event('Changed the policy', { version: z.number(), ...reason, changes }),
  'server.added': event('Added the server', { name: text, target: text }),
  'server.changed': event('Edited the record', { changes }),
  'server.suspended': event('Suspended the server', { from: text, ...reason }),
  'server.reinstated': event('Reinstated the server', { stage: text, ...reason }),
  'server.rejected': event('Rejected the server', { from: text, ...reason }),
  'server.retired': event('Retired the server', { from: text, ...reason }),
  'server.rolled-back': event('Rolled back', { from: text, stage: text, approvalId: text.nullable(), ...reason }),
  'revision.changed': event('Edited a revision', { revision: z.number(), changes }),
  'revision.proposed': event('Added a candidate', { revision: z.number(), target: text }),
  'revision.discarded': event('Discarded a candidate', { revision: z.number() }),
  'credential.changed': event('Changed a credential', { revision: z.number(), name: text, stored: z.boolean() }),
  'credential.lapsed': event('A credential was turned away', { revision: z.number(), names: z.array(text) }),
  'connection.started': event('Began a sign-in', { ...connection, issuer: text, scopes: z.array(text) }),
  'connection.made': event('Connected', {
    ...connection,
    method: text,
    issuer: text.nullable(),
    scopes: z.array(text),
  }),
  'connection.refused': event('A sign-in was not granted', { ...connection, ...reason }),
  'connection.scopes-changed': event('A sign-in’s scopes changed', {
    ...connection,
    before: z.array(text),
    after: z.array(text),
  }),
  'connection.renewal-failed': event('A token could not be renewed', connection),
  'connection.lapsed': event('A sign-in lapsed', { ...connection, ...reason }),
  'connection.removed': event('Removed a sign-in', { ...connection, cause: text }),
  'access-permits.changed': event('Vouched for an address', {
    target: text,
    isPublic: z.boolean(),
    testInstance: z.boolean(),
    optIns: z.array(text),
    teamOfOne: z.boolean(),
  }),
  'access-permits.lapsed': event('A reviewer’s word on an address lapsed', { target: text }),
  'access-cases.changed': event('Changed the matrix’s cases', { cases: z.array(text) }),
  'card-keys.changed': event('Changed the pinned card keys', { keys: z.array(text) }),
  'test.requested': event('Asked for a new test', { revision: z.number() }),
  'test-setup.changed': event('Changed the test set-up', {
    revision: z.number(),
    part: z.enum(['samples', 'seed-file']),
    name: text,
    stored: z.boolean(),
  }),
  'listing-network.authorised': event('Authorised a network for listing', {
    revision: z.number(),
    hosts: z.array(text),
    teamOfOne: z.boolean(),
  }),
  'listing-network.ended': event('A network for listing ended', {
    revision: z.number(),
    hosts: z.array(text),
    cause: text,
  }),
  'vendor-sbom.removed': event('Stopped comparing with the vendor’s SBOM', { revision: z.number() }),
  'advisories.imported': event('Imported an archive of advisories', { ecosystems: z.array(text) }),
  'tool.corrected': event('Corrected a tool’s capabilities', {
    tool: text,
    before: z.array(text),
    after: z.array(text),
    ...reason,
  }),
  'sample.changed': event('Changed a sample server', { faulty: z.boolean() }),
  'audit.requested': event('Started an audit', {}),
  'audit.changed': event('An audit’s results changed', {
    revision: z.number(),
    status: text,
    snapshotDigest: text.nullable(),
    problem: text.nullable(),
  }),
  'finding.opened': event('Opened a finding', finding),
  'finding.changed': event('A finding’s evidence changed', finding),
  'finding.commented': event('Commented on a finding', { ...finding, note: text }),
  'finding.acknowledged': event('Acknowledged a finding', { ...finding, note: text }),
  'finding.accepted': event('Accepted a finding’s risk', { ...finding, note: text }),
  'finding.false-positive': event('Marked a false positive', { ...finding, note: text }),
  'finding.reopened': event('Reopened a finding', { ...finding, note: text }),
  'finding.resolved': event('Resolved a finding', { ...finding, note: text }),
  'exception.granted': event('Granted an exception', { exceptionId: text, on: text, expiresAt: text, ...reason }),
  'exception.ended': event('An exception ended', { exceptionId: text, cause: text }),
  'evidence.added': event('Added evidence', { evidenceId: text, title: text, hash: text }),
  'evidence.reviewed': event('Reviewed evidence', { evidenceId: text, title: text, status: text, note: text }),
  'evidence.read': event('Downloaded evidence', { evidenceId: text, title: text }),
  'evidence.viewed': event('Viewed evidence', {
    part: z.enum(['behaviour', 'steps', 'test-setup', 'access']),
    revision: z.number(),
  }),
  'trail.resumed': event('Resumed signing the trail', { ...reason, problems: z.array(text) }),
  'stream.added': event('Added a stream', { name: text, kind: text, target: text, sources: z.array(text) }),
  'stream.changed': event('Changed a stream', { name: text, changes }),
  'stream.removed': event('Removed a stream', { name: text }),
  'stream.tested': event('Tested a stream', { name: text, delivered: z.boolean() }),
  'stream.settled': event('Settled rejected records', { name: text, records: z.number(), resent: z.boolean() }),
  'retention.changed': event('Changed retention', { changes }),
  'retention.swept': event('Removed old records', { kind: text, count: z.number(), days: z.number(), before: text }),
  'hold.placed': event('Placed a legal hold', { holdId: text, ...reason }),
  'hold.released': event('Released a legal hold', { holdId: text, ...reason }),
  'row.signed-off': event('Signed off a row', { row: text, snapshotDigest: text, note: text }),
  'request.opened': event('Requested a stage', { requestId: text, stage: text, kind: text, note: text }),
  'request.endorsed': event('Gave one of the approvals needed', { requestId: text, stage: text, note: text }),
  'request.closed': event('Closed a request', { requestId: text, stage: text, status: text, ...reason }),
  'approval.granted': event('Approved a stage', {
    approvalId: text,
    kind: text,
    stage: text,
    snapshotDigest: text,
    approvers: z.array(text),
    teamOfOne: z.boolean(),
  }),
  'approval.footprint-recorded': event('Recorded what an approved server reaches for', {
    approvalId: text,
    destinations: z.array(text),
    programs: z.array(text),
  }),
  'approval.traits-recorded': event('Recorded what an approved server is made of', {
    approvalId: text,
    parts: z.array(text),
  }),
  'decision.exported': event('Exported a decision', {
    decisionId: text,
    form: z.enum(['archive', 'report']),
    evidenceIds: z.array(text),
  }),
  'approval.expiring': event('An approval is about to expire', { approvalId: text, expiresAt: text }),
  'approval.expired': event('An approval expired', { approvalId: text }),
};

export type EventType = keyof typeof EVENTS;
export type EventPayload<Type extends EventType> = z.input<(typeof EVENTS)[Type]['payload']>;
export const EVENT_TYPES = Object.keys(EVENTS) as EventType[];
export type FieldChange = z.infer<typeof changes>[number];

/** Falls back to the type, since during an upgrade a newer process may have written the event. */
export function labelOfEvent(type: string): string {
  return EVENTS[type as EventType]?.label ?? type;
}
