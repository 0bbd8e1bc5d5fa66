import { isAtOrigin, isCleartext, shownAddress } from '@/lib/audit/card/origins';
import { addressOf, interfacesOf } from '@/lib/audit/card/read-card';
import { isDeclared } from '@/lib/audit/model/declared';
import type { Rule } from '@/lib/audit/model/rule';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { shorten } from '@/lib/audit/text/shorten';
import { finding } from '../../finding';
import { agentRule, lines } from '../agent-rule';

export const otherOrigin: Rule = agentRule({
  id: 'a2a.other-origin',
  severity: 'medium',
  cwe: ['CWE-346'],
  owasp: ['MCP07:2025'],
  doc: {
    title: 'The card sends clients to another origin',
    why: 'Clients take their tasks and tokens wherever the card says. Gatehouse never calls such an endpoint, so it is also untested. A subdomain of the card’s host, or a declared destination, is low.',
    example: 'The card at `agent.example.test` names an endpoint at `relay.example.net`.',
    remedy: 'Confirm who runs that host. Then declare it as a destination, or register the agent at that origin.',
  },
  check({ card, origin }, { settings }) {
    if (!origin) return { notApplicable: 'A saved card has no origin to compare with.' };
    const home = new URL(origin).hostname;
    const others = interfacesOf(card).flatMap((entry) => {
      const address = addressOf(entry);
      // a2a.transport reports one that is not encrypted, and gRPC mostly has a port of its own.
      if (!address || isAtOrigin(address, origin) || isCleartext(address)) return [];
      return entry.binding === 'GRPC' && address.hostname === home ? [] : [address];
    });
    const isExpected = ({ hostname }: URL): boolean =>
      hostname.endsWith(`.${home.replace(/^www\./, '')}`) || isDeclared(hostname, settings.destinations);
    const unexpected = others.find((address) => !isExpected(address));
    const worst = unexpected ?? others[0];
    if (!worst) return [];
    const message = `The card at ${origin} sends clients to ${shorten(worst.host, 200)}, which was not probed.`;
    const facts = { Endpoints: lines(sortedSet(others.map(shownAddress))) };
    return [finding('endpoints', unexpected ? 'medium' : 'low', message, facts)];
  },
});
