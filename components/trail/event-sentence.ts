import { countOf } from '@/components/ui/format';
import { stageName } from '@/lib/inventory/stages';
import { ROWS, type RowId } from '@/lib/policy/rows';
import { RETAINED, type RetainedKind } from '@/lib/retention/kinds';
import { EVENTS, type EventPayload, type EventType, type FieldChange } from '@/lib/trail/events';
import type { TrailEventView } from '@/lib/trail/schemas';
import { fieldLabel } from './field-text';

const NAMED_FIELDS = 3;
const VIEWED = {
  behaviour: 'test results',
  steps: 'test timeline',
  'test-setup': 'test set-up',
  access: 'access probes',
};

function fields(changes: FieldChange[]): string {
  const names = [...new Set(changes.map(({ field }) => fieldLabel(field.split('.')[0] ?? '').toLowerCase()))];
  const more = names.length - NAMED_FIELDS;
  return names.slice(0, NAMED_FIELDS).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function finding({ severity, rule, tool }: EventPayload<'finding.opened'>): string {
  return `the ${severity} finding ${rule}${tool ? ` in ${tool}` : ''}`;
}

const rowTitle = (row: string): string => ROWS[row as RowId]?.title ?? row;
const words = (code: string): string => code.replaceAll('-', ' ');
const listed = (codes: string[]): string => codes.map(words).join(', ') || 'none';
const scopeList = (scopes: string[]): string => scopes.join(', ') || 'none';

function signIn({ identity, gateway }: EventPayload<'connection.renewal-failed'>): string {
  if (gateway) return gateway === 'shared' ? 'the gateway’s shared credential' : 'a personal gateway credential';
  return identity === null ? 'the sign-in for audits' : `the test identity ${identity}`;
}

/** Each follows the name of whoever did it. */
const PREDICATES: { [Type in EventType]: (payload: EventPayload<Type>) => string } = {
  'user.joined': ({ role }) => `joined as ${role}`,
  'user.invited': ({ email, role }) => `invited ${email} as ${role}`,
  'user.invitation-revoked': ({ email }) => `revoked the link for ${email}`,
  'user.changed': ({ email }) => `changed the access of ${email}`,
  'user.password-changed': () => 'changed their password',
  'user.password-reset': ({ email }) => `reset the password of ${email}`,
  'user.linked': ({ email, issuer }) => `linked ${email} to an identity at ${issuer}`,
  'user.unlinked': ({ email }) => `unlinked ${email} from the identity provider`,
  'user.kept-as-admin': ({ email }) => `kept ${email} as the last admin, although their groups give no such role`,
  'group-mappings.changed': ({ changes }) => `changed the group mappings: ${fields(changes)}`,
  'key.rotation-started': ({ keyId }) => `began a rotation to the encryption key ${keyId}`,
  'key.rotated': ({ keyId, moved, left }) =>
    `moved ${countOf(moved, 'value')} to the encryption key ${keyId}${left > 0 ? `, and left ${left}` : ''}`,
  'session.refused': ({ email, reason }) => `refused the sign-in of ${email} (${words(reason)})`,
  'session.started': ({ method = 'password' }) =>
    ({
      password: 'signed in',
      'break-glass': 'signed in with an emergency password',
      sso: 'signed in by single sign-on',
    })[method],
  'session.throttled': ({ email }) => `paused sign-in for ${email} after too many attempts`,
  'session.ended': ({ email, sessions }) => `ended ${countOf(sessions, 'session')} of ${email}`,
  'token.created': ({ name, scopes }) => `created the API token “${name}” (${scopes.join(', ')})`,
  'token.revoked': ({ name }) => `revoked the API token “${name}”`,
  'gateway-token.created': ({ name, holder }) => `created the gateway token “${name}” for ${holder}`,
  'gateway-token.revoked': ({ name, holder }) => `revoked the gateway token “${name}” of ${holder}`,
  'workload.added': ({ name, owner }) => `added the workload ${name}, owned by ${owner}`,
  'workload.changed': ({ name, changes }) => `changed the workload ${name}: ${fields(changes)}`,
  'own-gateway.recorded': ({ name }) =>
    name ? `recorded that ${name} enforces the stage` : 'withdrew the record of the company’s own gateway',
  'test-call.marked': () => 'marked a test call',
  'call-source.saved': ({ name }) => `saved the event source “${name}”`,
  'call-source.removed': ({ name }) => `removed the event source “${name}”`,
  'task-file.saved': ({ name, version, enabled }) =>
    `saved version ${version} of the tasks “${name}”${enabled ? '' : ', turned off'}`,
  'task-file.removed': ({ name }) => `removed the tasks “${name}”`,
  'gateway-rules.changed': ({ version, changes }) =>
    `saved version ${version} of the gateway rules: ${fields(changes)}`,
  'held-call.decided': ({ status, tool, caller, teamOfOne }) =>
    `${status} a call of ${tool} by ${caller}${teamOfOne ? ', as a team of one' : ''}`,
  'alert-channel.added': ({ name, target }) => `added the alert channel ${name}, which sends to ${target}`,
  'alert-channel.changed': ({ name, changes }) => `changed the alert channel ${name}: ${fields(changes)}`,
  'alert-channel.removed': ({ name }) => `removed the alert channel ${name}`,
  'alert-channel.tested': ({ name, delivered }) =>
    `tested the alert channel ${name} (${delivered ? 'delivered' : 'not delivered'})`,
  'registry.added': ({ name, url }) => `added the registry ${name}, at ${url}`,
  'registry.changed': ({ name, changes }) => `changed the registry ${name}: ${fields(changes)}`,
  'registry.removed': ({ name }) => `removed the registry ${name}`,
  'registry.failed': ({ name, problem }) => `could not read the registry ${name}: ${problem}`,
  'registry.recovered': ({ name }) => `read the registry ${name} again`,
  'server.listed': ({ registry, entry, target }) => `found the server in ${registry}, as ${entry} (${target})`,
  'server.unlisted': ({ registry, entry }) => `noted that ${registry} no longer lists the server as ${entry}`,
  'alert.retried': ({ channel, title }) => `retried sending “${title}” to ${channel}`,
  'settings.changed': ({ changes }) => `changed settings: ${fields(changes)}`,
  'policy.changed': ({ version }) => `published version ${version} of the policy`,
  'server.added': ({ target }) => `added the server from ${target}`,
  'server.changed': ({ changes }) => `edited the record: ${fields(changes)}`,
  'server.suspended': ({ from }) => `suspended the server from ${stageName(from)}`,
  'server.reinstated': ({ stage }) => `reinstated the server to ${stageName(stage)}`,
  'server.rejected': () => 'rejected the server',
  'server.retired': () => 'retired the server',
  'server.rolled-back': ({ from, stage }) =>
    from === stage
      ? 'rolled back to an earlier revision'
      : `rolled back from ${stageName(from)} to ${stageName(stage)}`,
  'revision.changed': ({ revision, changes }) => `edited revision ${revision}: ${fields(changes)}`,
  'revision.proposed': ({ target }) => `added ${target} as a candidate`,
  'revision.discarded': ({ revision }) => `discarded candidate revision ${revision}`,
  'credential.changed': ({ name, stored }) => `${stored ? 'stored' : 'removed'} the credential ${name}`,
  'credential.lapsed': ({ names }) => `saw the server turn away the credential ${names.join(', ')}`,
  'connection.started': (payload) => `began to connect ${signIn(payload)} at ${payload.issuer}`,
  'connection.made': (payload) =>
    payload.method === 'headers'
      ? `stored headers for ${signIn(payload)}`
      : `connected ${signIn(payload)} (scopes granted: ${scopeList(payload.scopes)})`,
  'connection.refused': (payload) => `could not connect ${signIn(payload)}`,
  'connection.scopes-changed': (payload) =>
    `saw the scopes of ${signIn(payload)} change from ${scopeList(payload.before)} to ${scopeList(payload.after)}`,
  'connection.renewal-failed': (payload) => `could not renew the token of ${signIn(payload)}`,
  'connection.lapsed': (payload) => `recorded that ${signIn(payload)} lapsed`,
  'connection.removed': (payload) => `removed ${signIn(payload)} (${words(payload.cause)})`,
  'access-permits.changed': ({ target, isPublic, testInstance, optIns }) =>
    `recorded ${target} as ${isPublic ? 'public' : 'not public'}${testInstance ? ' and a test instance' : ''} (opt-ins: ${listed(optIns)})`,
  'access-permits.lapsed': ({ target }) => `ended what was permitted for ${target}, because the address changed`,
  'access-cases.changed': ({ cases }) => `set ${countOf(cases.length, 'case')} for the authorization matrix`,
  'card-keys.changed': ({ keys }) => `pinned ${countOf(keys.length, 'card key')}`,
  'test.requested': ({ revision }) => `asked for a new test of revision ${revision}`,
  'test-setup.changed': ({ part, name, stored }) =>
    `${stored ? 'stored' : 'removed'} ${part === 'samples' ? 'the sample arguments for' : 'the seed file'} ${name}`,
  'listing-network.authorised': ({ revision, hosts, teamOfOne }) =>
    `let revision ${revision} reach ${hosts.join(', ')} for listing, and confirmed a non-production key${teamOfOne ? ' (as a team of one)' : ''}`,
  'listing-network.ended': ({ revision, cause }) =>
    `ended revision ${revision}’s network for listing (${words(cause)})`,
  'vendor-sbom.removed': ({ revision }) => `stopped comparing revision ${revision} with the vendor’s SBOM`,
  'advisories.imported': ({ ecosystems }) => `imported an archive of advisories (${ecosystems.join(', ')})`,
  'tool.corrected': ({ tool, before, after }) =>
    `corrected the capabilities of ${tool} from ${listed(before)} to ${listed(after)}`,
  'sample.changed': ({ faulty }) => (faulty ? 'brought the sample fault back' : 'repaired the sample fault'),
  'audit.requested': () => 'started an audit',
  'audit.changed': ({ revision, status }) => `recorded new audit results for revision ${revision} (${words(status)})`,
  'finding.opened': (payload) => `opened ${finding(payload)}`,
  'finding.changed': (payload) => `saw new evidence for ${finding(payload)}`,
  'finding.commented': (payload) => `commented on ${finding(payload)}`,
  'finding.acknowledged': (payload) => `acknowledged ${finding(payload)}`,
  'finding.accepted': (payload) => `accepted the risk of ${finding(payload)}`,
  'finding.false-positive': (payload) => `marked ${finding(payload)} as a false positive`,
  'finding.reopened': (payload) => `reopened ${finding(payload)}`,
  'finding.resolved': (payload) => `resolved ${finding(payload)}`,
  'exception.granted': ({ on, expiresAt }) =>
    `granted an exception on ${on in ROWS ? `“${rowTitle(on)}”` : 'a finding'} until ${expiresAt.slice(0, 10)}`,
  'exception.ended': ({ cause }) => `ended an exception (${words(cause)})`,
  'evidence.added': ({ title }) => `added the evidence “${title}”`,
  'evidence.reviewed': ({ title, status }) => `marked the evidence “${title}” as ${status}`,
  'evidence.read': ({ title }) => `downloaded the evidence “${title}”`,
  'evidence.viewed': ({ part, revision }) => `viewed the ${VIEWED[part]} of revision ${revision}`,
  'trail.resumed': ({ problems }) => `resumed signing the trail after ${countOf(problems.length, 'problem')}`,
  'stream.added': ({ name, target }) => `added the stream ${name} to ${target}`,
  'stream.changed': ({ name, changes }) => `changed the stream ${name}: ${fields(changes)}`,
  'stream.removed': ({ name }) => `removed the stream ${name}`,
  'stream.tested': ({ name, delivered }) => `tested the stream ${name}, which ${delivered ? 'worked' : 'failed'}`,
  'stream.settled': ({ name, records, resent }) =>
    `${resent ? 'sent again' : 'gave up on'} ${countOf(records, 'record')} that ${name} had rejected`,
  'retention.changed': ({ changes }) => `changed retention: ${fields(changes)}`,
  'retention.swept': ({ kind, count, before }) =>
    `${kind === 'runs' ? 'folded' : 'removed'} ${countOf(count, RETAINED[kind as RetainedKind]?.noun ?? 'record')} from before ${before.slice(0, 10)}`,
  'hold.placed': () => 'placed a legal hold',
  'hold.released': () => 'released a legal hold',
  'row.signed-off': ({ row }) => `signed off “${rowTitle(row)}”`,
  'request.opened': ({ stage }) => `requested approval for ${stageName(stage)}`,
  'request.endorsed': ({ stage }) => `gave one of the approvals needed for ${stageName(stage)}`,
  'request.closed': ({ stage, status }) => `closed the request for ${stageName(stage)} (${words(status)})`,
  'approval.granted': ({ stage, kind, teamOfOne }) =>
    `approved ${stageName(stage)} (${words(kind)}${teamOfOne ? ', as a team of one' : ''})`,
  'approval.footprint-recorded': ({ destinations, programs }) =>
    `took ${countOf(destinations.length, 'destination')} and ${countOf(programs.length, 'program')} from the first test as approved`,
  'approval.traits-recorded': ({ parts }) => `took the first inspection as approved (${parts.join(', ')})`,
  'decision.exported': ({ form, evidenceIds }) =>
    form === 'report'
      ? 'opened the report of a decision'
      : `exported a decision pack with ${countOf(evidenceIds.length, 'evidence file')}`,
  'approval.expiring': ({ expiresAt }) => `warned that the approval expires on ${expiresAt.slice(0, 10)}`,
  'approval.expired': () => 'recorded that the approval expired',
};

/** What was done. An event whose payload has been erased, or that a newer version wrote, reads as its label. */
export function eventPredicate({ type, label, payload }: Pick<TrailEventView, 'type' | 'label' | 'payload'>): string {
  const parsed = EVENTS[type as EventType]?.payload.safeParse(payload);
  return parsed?.success ? PREDICATES[type as EventType](parsed.data as never) : `· ${label}`;
}
