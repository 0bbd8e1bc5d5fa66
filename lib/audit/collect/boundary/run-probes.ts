import type { Boundary } from '@/lib/audit/model/boundary';
import type { Source } from '@/lib/audit/model/launch';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { isObserved } from '@/lib/audit/model/unobserved';
import { textOf } from '@/lib/audit/snapshot/json';
import type { AccessContext } from '../access-context';
import { endpointOf } from '../mcp/endpoint';
import { MODERN_REVISION } from '../mcp/session';
import { type Discovery, stringsIn } from '../oauth/discover';
import { claimsOf } from '../oauth/token-requests';
import { guardBehind, listedAs } from './anonymous';
import { bearerOf, type Caller, holdsSecret, jwtCallers, madeUpCaller } from './callers';
import type { Dialect } from './conversation';
import { Door, isDenied, type Knock } from './door';
import { probeHost, probeOrigin } from './foreign';
import { boundedSet, describeMetadata, findMetadata, NO_OAUTH } from './metadata';
import { probeRedirect } from './redirect';
import { probeSessionAlone, probeSessionIds } from './sessions';
import { probeForgeries, probeQueryToken, testCaller } from './tokens';
import type { Wire } from './wire';

export interface Target {
  source: Extract<Source, { type: 'remote' }>;
  stranger: Caller;
  network: Boundary['network'];
  /** Whether one is on record, working or not. */
  hasCredential: boolean;
}

const NEEDS_NO_TOKEN = { notApplicable: 'It lists its tools without a token.' };

function dialectsOf({ transport }: Target['source'], snapshot: Snapshot | null): Dialect[] {
  if (transport === 'sse' || snapshot?.listing.transport === 'sse') return ['sse'];
  if (snapshot) return [(snapshot.listing.protocolVersion ?? '') >= MODERN_REVISION ? 'modern' : 'legacy'];
  return transport === 'auto' ? ['modern', 'legacy', 'sse'] : ['modern', 'legacy'];
}

/** Whoever made the audit's listing, or else a test identity that is let in. */
async function memberFor(door: Door, { source, stranger }: Target, context: AccessContext): Promise<Caller | null> {
  if (context.collection.snapshot) {
    const { url, headers } = endpointOf(source.url, context.subject.credentials, context.options.surface);
    return { url, headers, shown: source.url };
  }
  const tester = await testCaller(context, stranger);
  return tester && (await door.knock(tester)).accepted ? tester : null;
}

function scopesOf(discovery: Discovery | null, { grantedScopes = [] }: AccessContext) {
  const offered = boundedSet(stringsIn(discovery?.resource?.document.scopes_supported));
  return { demanded: boundedSet(discovery?.challengeScopes ?? []), granted: boundedSet(grantedScopes), offered };
}

/** The probes that speak HTTP, in order. Each outcome is given as it comes, so that an outage keeps the earlier ones. */
export async function* runProbes(
  wire: Wire,
  target: Target,
  context: AccessContext,
): AsyncGenerator<Partial<Boundary>> {
  const { source, stranger, network, hasCredential } = target;
  const { collection, setup, grantedScopes } = context;
  const { snapshot } = collection;
  const door = new Door(wire, dialectsOf(source, snapshot), snapshot);
  door.member = await memberFor(door, target, context);
  const madeUp = madeUpCaller(source.url, door.member?.headers ?? {});

  const wasAnonymous = snapshot?.listing.identity === 'anonymous' && !holdsSecret(source.url);
  const knock: Knock = wasAnonymous ? listedAs(stranger) : await door.list(stranger);
  const anonymous = await door.judge(knock, () => door.list(stranger));
  const isOpen = isObserved(anonymous) && anonymous.accepted;
  if (isOpen) door.member ??= stranger;
  // An open listing is graded only once it is known whether the server is meant to be closed.
  if (!isOpen) yield { anonymous: isObserved(anonymous) ? { ...anonymous, protection: null, guard: null } : anonymous };

  const isPlainlyPublic = isOpen && setup.isPublic && !grantedScopes;
  const discovery = isPlainlyPublic ? null : await findMetadata(wire, stranger.url, knock.challenge);
  const token = bearerOf(door.member?.headers ?? {});
  const hasOAuthToken = grantedScopes !== undefined || /^https?:\/\//.test(textOf(claimsOf(token), 'iss') ?? '');
  const challenge = knock.exchange.status === 401 ? knock.challenge : undefined;
  const metadata = discovery
    ? describeMetadata(discovery, stranger.url, challenge, hasOAuthToken)
    : { resourceMetadata: NO_OAUTH, authorizationServer: NO_OAUTH };
  const scopes = scopesOf(discovery, context);
  yield { ...metadata, scopes: 'skipped' in metadata.resourceMetadata ? metadata.resourceMetadata : scopes };

  if (isOpen) {
    yield { forged: NEEDS_NO_TOKEN, queryToken: NEEDS_NO_TOKEN, sessionAlone: NEEDS_NO_TOKEN };
    const protection = discovery?.resource ? 'metadata' : hasCredential ? 'credential' : null;
    const guard = protection && !setup.isPublic ? await guardBehind(knock, snapshot, door, madeUp) : null;
    yield { anonymous: { ...anonymous, protection, guard } };
  } else if (isObserved(anonymous) || isDenied(knock)) {
    const aud = textOf(discovery?.resource?.document, 'resource') ?? stranger.url.href;
    const claims = { iss: discovery?.issuer, aud, scope: [...scopes.demanded, ...scopes.offered].join(' ') };
    yield { forged: await probeForgeries(door, [['made-up', madeUp], ...jwtCallers(stranger, token, claims)]) };
    yield { queryToken: await probeQueryToken(door, stranger, network, context) };
    yield { sessionAlone: await probeSessionAlone(door, stranger) };
  } else {
    yield { forged: anonymous, queryToken: anonymous, sessionAlone: anonymous };
  }

  yield { foreignOrigin: await probeOrigin(door) };
  yield { foreignHost: await probeHost(door, stranger.url, network) };
  yield { sessionIds: await probeSessionIds(door) };
  const server = metadata.authorizationServer;
  if (!isObserved(server)) yield { redirect: server };
  else if (discovery) yield { redirect: await probeRedirect(wire, stranger.url, discovery, context) };
}
