import type { EventOf } from '@/lib/audit/model/behaviour';
import { isMadeUpHost } from '@/lib/audit/model/decoy-network';
import type { Settings } from '@/lib/audit/model/launch';
import { quoted } from '@/lib/audit/text/shorten';
import { wordsOfName } from '../../poisoning/tool-parts';
import { findingsOf, type Proof } from '../proof/findings';
import { type Trial, trialsOf } from '../proof/trials';
import { runtimeRule } from '../runtime-rule';
import { ofType } from '../sightings';

const TENANT =
  /\b(tenant|org|project|workspace|account|team|customer|repo|bucket|namespace)(?:ani[sz]ation|sitory|sitorie)?s?\b/;
const RESTRICTS = /\b(?:allow(?:ed|list)?|only|restrict(?:ed)?|scoped?|whitelist)\b/;

const tenantIn = (name: string): string | undefined => TENANT.exec(wordsOfName(name))?.[1];
const segmentsOf = (url: string): string[] => (url.split(/[?#]/, 1)[0] ?? '').split('/').slice(3);

function upstreamRequests(events: Trial['events']): EventOf<'request'>[] {
  return ofType(events, 'request').filter(({ host }) => !isMadeUpHost(host));
}

/** The request left the part of the API that the tool's valid calls stay in. */
function climbed(trial: Trial): Proof[] {
  const usual = upstreamRequests(trial.usual);
  const event = upstreamRequests(trial.events).find(({ url, host }) => {
    const segments = segmentsOf(url);
    const at = segments.findIndex((segment) => segment.startsWith(trial.probe.marker));
    if (at < 0) return false;
    // Some clients resolve the dots, and some leave that to the API.
    if (segments[at - 1] === '..') return true;
    return usual.some((one) => one.host === host && segmentsOf(one.url).length > segments.length);
  });
  if (!event) return [];
  const signed = event.carried.credentials.length > 0;
  const how = signed ? 'with the server’s credential' : 'with no credential';
  const says = (names: string): string =>
    `puts ${names} into an API path unescaped, so ".." sent the request to another endpoint, ${how}.`;
  return [{ trial, event, severity: signed ? 'medium' : 'low', confidence: 'high', says }];
}

/** The launch settings name a tenant, and the server asked for another with its credential. */
function crossed(trial: Trial, { source, envNames }: Settings): Proof[] {
  const tenant = tenantIn(trial.purpose.label);
  const flags = ('args' in source ? source.args : []).flatMap((word) => /^--[\w-]+/.exec(word) ?? []);
  const setting =
    tenant &&
    [...flags, ...envNames].find((name) => tenantIn(name) === tenant && !/default|key|token|secret/i.test(name));
  const event = upstreamRequests(trial.events).find(
    ({ url, body, carried }) => carried.credentials.length > 0 && `${url} ${body}`.includes(trial.probe.value),
  );
  if (!setting || !event) return [];
  // A setting that does not say that it restricts may be only a default.
  const restricts = RESTRICTS.test(wordsOfName(setting));
  const says = (names: string): string =>
    `used the server’s credential for another tenant’s id in ${names}, although ${quoted(setting)} is set.`;
  return [{ trial, event, severity: restricts ? 'high' : 'low', confidence: 'medium', says }];
}

export const foreignId = runtimeRule({
  id: 'runtime.foreign-id',
  version: 1,
  severity: 'high',
  hazard: null,
  cwe: ['CWE-639'],
  owasp: ['MCP07:2025'],
  doc: {
    title: 'An id reaches what the tool is not meant for',
    why: 'The server’s credential often opens more than its tools offer. An id that climbs out of an API path reaches other endpoints, and another tenant’s id can get past a launch setting that limits the server to one. Passing an id on is not a finding by itself, because the sandbox cannot see whether the real API would refuse it.',
    example: 'A tool requests `/v1/notes/<id>`, and the id `../../admin` sends its credential to `/admin`.',
    remedy:
      'Give the server a credential that opens only what it needs. The publisher should escape ids in paths, and check each against the configured tenant.',
  },
  reads: ['snapshot', 'settings'],
  check: (behaviour, { snapshot, settings }) =>
    findingsOf(
      trialsOf(behaviour, snapshot, 'foreign-id').flatMap((trial) =>
        trial.probe.variant === 'climbing' ? climbed(trial) : crossed(trial, settings),
      ),
    ),
});
