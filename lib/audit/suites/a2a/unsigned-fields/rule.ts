import { interfacesOf, type Card } from '@/lib/audit/card/read-card';
import type { Rule } from '@/lib/audit/model/rule';
import { bySeverity } from '@/lib/audit/model/severity';
import { isObserved } from '@/lib/audit/model/unobserved';
import { shorten } from '@/lib/audit/text/shorten';
import { digestOf } from '@/lib/platform/hash';
import { high, low, medium, type Grade } from '../../drift/change';
import { finding } from '../../finding';
import { agentRule, lines } from '../agent-rule';

function gradeOf(pointer: string, card: Card): Grade {
  if (pointer === '/securityRequirements') return low('the signer’s SDK leaves out a requirement that has no scopes');
  if (/^\/(?:protocolVersion|preferredTransport|supportsAuthenticatedExtendedCard)$/.test(pointer)) {
    return low('it is there for clients of version 0.3');
  }
  if (pointer === '/url' || pointer === '/additionalInterfaces') {
    const signed = new Set(interfacesOf({ supportedInterfaces: card.supportedInterfaces }).map(({ url }) => url));
    return interfacesOf(card).every(({ url }) => signed.has(url))
      ? low('it repeats a signed address')
      : high('clients of version 0.3 send their calls there');
  }
  return /^\/(?:security|supported_?interfaces)/i.test(pointer)
    ? high('it decides where calls or credentials go')
    : medium('anyone could have added it');
}

export const unsignedFields: Rule = agentRule({
  id: 'a2a.unsigned-fields',
  severity: 'high',
  cwe: ['CWE-345'],
  owasp: ['MCP04:2025'],
  doc: {
    title: 'The card has fields that its signature does not cover',
    why: 'An SDK drops the fields that it does not know before it verifies a card. So a card still verifies after one is added, and an older client or a model reads it.',
    example: 'A signed 1.0 card gains a top-level `url`, which clients of version 0.3 call.',
    remedy: 'Ask the publisher whether the fields are theirs, and to remove them or sign the whole card.',
  },
  check({ card, signature }) {
    if (!isObserved(signature)) return signature;
    if (signature.state !== 'verified') return { notApplicable: 'No signature was verified against a pinned key.' };
    const fields = signature.uncovered.map((pointer) => ({ pointer, ...gradeOf(pointer, card) })).sort(bySeverity);
    if (!fields[0]) return [];
    const { pointer, severity, why } = fields[0];
    const facts = { Fields: lines(fields.map((field) => field.pointer)), 'Digest of the card': digestOf(card) };
    return [finding('card', severity, `The signature does not cover ${shorten(pointer, 100)}: ${why}.`, facts)];
  },
});
