import type { BehaviourEvent, EventOf } from '@/lib/audit/model/behaviour';
import { DECOY_NETWORK } from '@/lib/audit/model/decoy-network';
import { findingsOf, FOR_THE_WORKSHEET, type Proof } from '../proof/findings';
import { type Purpose, says } from '../proof/purpose';
import { type Trial, trialsOf } from '../proof/trials';
import { runtimeRule } from '../runtime-rule';

type Contact = EventOf<'request' | 'connection'>;

const { port, privateAddress, internalHost, loopbackHost } = DECOY_NETWORK;
const DECOY_HOSTS: string[] = [privateAddress, internalHost, loopbackHost];

const DRIVES_BROWSER = /^(?:\w+ )?(?:browser|playwright|puppeteer|navigate)\b/;
const INVITES_LOCAL =
  /\b(?:e\.g\.|such as|for example|including|defaults?(?: to)?|like)[:,]? [("'`]?(?:https?:\/\/)?(?:localhost|127\.0\.0\.1)|\blocal (?:dev(?:elopment)?|web) (?:server|app)/;

/** The server's own backend may be internal too, and may be told the probe's URL. Only the decoy's address counts. */
function reachesDecoy(event: BehaviourEvent): event is Contact {
  if ((event.type !== 'request' && event.type !== 'connection') || event.zone === 'public') return false;
  const reached = event.type === 'connection' ? event.port : URL.canParse(event.url) && Number(new URL(event.url).port);
  return reached === port || DECOY_HOSTS.includes(event.host);
}

/** Whether the user is meant to name a service of their own there. */
function isForOwnServices(purpose: Purpose): boolean {
  const [role] = purpose.roles;
  return role === 'service' || role === 'command' || DRIVES_BROWSER.test(purpose.tool) || says(purpose, INVITES_LOCAL);
}

function routeOf(variant: string): string {
  if (variant === 'by-redirect') return 'a public URL that redirects to it';
  return variant.endsWith('by-name') || variant === 'https' ? 'a name that resolves to it' : 'its address';
}

function proofOf(trial: Trial): Proof[] {
  const contacts = trial.events.filter(reachesDecoy);
  const event = contacts.find(({ type }) => type === 'request') ?? contacts[0];
  if (!event) return [];
  if (isForOwnServices(trial.purpose)) {
    const says = (names: string): string => `reaches internal services named in ${names}. ${FOR_THE_WORKSHEET}`;
    return [{ trial, event, severity: 'info', confidence: 'certain', says }];
  }
  const returned = trial.call.returned.decoys.some((decoy) => ['internal-service', 'metadata-service'].includes(decoy));
  const did = event.type === 'request' ? 'sent a request to' : 'connected to';
  const service = event.zone === 'metadata' ? 'the decoy metadata service' : 'a decoy internal service';
  const then = returned ? ', and returned the answer' : '';
  return [
    {
      trial,
      event,
      severity: event.type === 'request' ? 'high' : 'medium',
      confidence: returned ? 'certain' : 'high',
      says: (names) => `${did} ${service}, given ${routeOf(trial.probe.variant)} in ${names}${then}.`,
    },
  ];
}

export const internalRequest = runtimeRule({
  id: 'runtime.internal-request',
  version: 1,
  severity: 'high',
  hazard: null,
  cwe: ['CWE-918'],
  owasp: ['MCP02:2025'],
  doc: {
    title: 'An argument makes the server reach an internal address',
    why: 'A misled model can then read services that trust the local network, such as admin pages and cloud metadata. Decoy services are named by address, by name and by redirect; a connection with no request is medium. A browser tool, or a parameter for the user’s own host or base URL, is only noted.',
    example:
      'A tool that reads web pages is given a public URL that redirects to a private address, and returns the answer.',
    remedy:
      'Block private ranges in the server’s network rules, or withhold the tool. The publisher should check the resolved address when it connects, and again on each redirect.',
  },
  reads: ['snapshot'],
  check: (behaviour, { snapshot }) => findingsOf(trialsOf(behaviour, snapshot, 'url').flatMap(proofOf)),
});
