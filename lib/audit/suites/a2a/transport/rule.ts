import { isAtOrigin, isCleartext, shownAddress } from '@/lib/audit/card/origins';
import { addressOf, interfacesOf, signInAddressesOf } from '@/lib/audit/card/read-card';
import type { Rule } from '@/lib/audit/model/rule';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { shorten } from '@/lib/audit/text/shorten';
import { finding } from '../../finding';
import { agentRule, lines } from '../agent-rule';

export const transport: Rule = agentRule({
  id: 'a2a.transport',
  severity: 'high',
  cwe: ['CWE-319'],
  owasp: ['MCP07:2025'],
  doc: {
    title: 'The card, an endpoint or a sign-in address is not encrypted',
    why: 'Anyone on the path can read tokens and tasks, or rewrite the card. Plain http on loopback is not reported.',
    example: 'A card gives `http://agent.example.test/a2a` as its endpoint.',
    remedy: 'Serve the card and every address in it over https.',
  },
  check({ card, origin, isBeside }) {
    const signIn = signInAddressesOf(card).map((url) => ({ url, binding: '' }));
    const named = [...interfacesOf(card), ...signIn].flatMap((entry) => addressOf(entry) ?? []);
    const plain = [...(origin ? [new URL(origin)] : []), ...named]
      .filter(isCleartext)
      // The auth suite reports an MCP server's own origin.
      .filter((address) => !(isBeside && origin && isAtOrigin(address, origin)));
    const [first, ...rest] = sortedSet(plain.map(shownAddress));
    if (!first) return [];
    const message = `The agent uses ${shorten(first, 200)}, which is not encrypted.`;
    return [finding('cleartext', 'high', message, { Addresses: lines([first, ...rest]) })];
  },
});
