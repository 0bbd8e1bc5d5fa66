import type { Access } from '@/lib/audit/model/access';
import type { Agent, AgentCall } from '@/lib/audit/model/agent';
import type { Boundary, Trial } from '@/lib/audit/model/boundary';
import type { LocalAccess } from '@/lib/audit/model/local-access';
import { isObserved, reasonOf, type Unobserved } from '@/lib/audit/model/unobserved';

/** What one probe saw. Whether that is a fault is for the rules to say. */
export interface ProbeRow {
  label: string;
  text: string;
  observed: boolean;
}

function row<Seen extends object>(
  label: string,
  seen: Seen | undefined,
  describe: (seen: Exclude<Seen, Unobserved>) => string,
): ProbeRow[] {
  if (!seen) return [];
  return isObserved<object>(seen)
    ? [{ label, text: describe(seen as Exclude<Seen, Unobserved>), observed: true }]
    : [{ label, text: reasonOf(seen as Unobserved), observed: false }];
}

const words = (code: string): string => code.replaceAll('-', ' ');
const listed = (items: string[]): string => items.join(', ') || 'none';
const trial = ({ accepted, exchange }: Trial): string =>
  `${accepted ? 'Accepted' : 'Refused'} (HTTP ${exchange.status})`;
const call = ({ answer, status }: AgentCall): string => `${words(answer)} (HTTP ${status})`;

function boundaryRows(seen: Boundary): ProbeRow[] {
  return [
    ...row('No token', seen.anonymous, trial),
    ...row('A forged token', seen.forged, trial),
    ...row('A token in the query', seen.queryToken, trial),
    ...row('A foreign Origin', seen.foreignOrigin, trial),
    ...row('A foreign Host', seen.foreignHost, trial),
    ...row('A session id alone', seen.sessionAlone, trial),
    ...row('Session ids', seen.sessionIds, ({ verdict }) => `They are ${verdict}`),
    ...row('TLS', seen.tls, ({ fault, expiresOn }) =>
      fault ? `Fault: ${words(fault)}` : `Valid${expiresOn ? ` until ${expiresOn}` : ''}`,
    ),
    ...row('Resource metadata', seen.resourceMetadata, ({ document }) => document?.url ?? 'None published'),
    ...row('Authorization server', seen.authorizationServer, ({ issuer, document }) =>
      document ? `${issuer}, with PKCE: ${listed(document.pkceMethods)}` : `${issuer} publishes no metadata`,
    ),
    ...row('An unregistered redirect', seen.redirect, trial),
    ...row(
      'Scopes',
      seen.scopes,
      ({ demanded, granted }) => `Asked for: ${listed(demanded)}. Granted: ${listed(granted)}.`,
    ),
  ];
}

function agentRows(seen: Agent): ProbeRow[] {
  const tested = isObserved(seen.enforcement) ? seen.enforcement.endpoints : [];
  const forged = tested.flatMap(({ endpoint, madeUp }) => (madeUp ? `${endpoint}: ${call(madeUp)}` : [])).join('\n');
  return [
    ...row('Card signature', seen.signature, ({ state }) =>
      state === 'unpinned' ? 'No key is pinned' : `It is ${state}`,
    ),
    ...row('Agent, with no token', seen.enforcement, ({ endpoints }) =>
      endpoints.map(({ endpoint, anonymous }) => `${endpoint}: ${call(anonymous)}`).join('\n'),
    ),
    ...(forged ? [{ label: 'Agent, with a made-up token', text: forged, observed: true }] : []),
    ...row('Another identity’s task', seen.isolation, ({ owner, reader, leak }) =>
      leak ? `${reader} read a task of ${owner}` : `${reader} could not read a task of ${owner}`,
    ),
    ...row('A replayed message', seen.replay, ({ handledAgain }) => (handledAgain ? 'Handled again' : 'Handled once')),
  ];
}

function localRows({ http, credentials }: LocalAccess): ProbeRow[] {
  const names = credentials.map(({ name, permanent }) => (permanent ? `${name} (${permanent.kind})` : name));
  return [
    { label: 'Credentials given', text: names.join(', ') || 'None', observed: true },
    ...row('HTTP mode', http, ({ launches }) => {
      const lines = launches.flatMap(({ change, listeners }) =>
        listeners.map(
          ({ address, port, speaks }) =>
            `${change ?? 'As configured'}: ${speaks} on ${address}, port ${port ?? 'not fixed'}`,
        ),
      );
      return lines.join('\n') || 'It listens on no port';
    }),
  ];
}

export function probeRows({ boundary, agent, localAccess }: Access): ProbeRow[] {
  const rowsOf = <Seen extends object>(
    label: string,
    seen: Seen | Unobserved | undefined,
    rows: (seen: Seen) => ProbeRow[],
  ) => {
    if (isObserved<Seen>(seen)) return rows(seen);
    return seen && 'skipped' in seen ? [{ label, text: seen.skipped, observed: false }] : [];
  };
  return [
    ...rowsOf('The server', boundary, boundaryRows),
    ...rowsOf('The agent', agent, agentRows),
    ...rowsOf('In the sandbox', localAccess, localRows),
  ];
}
