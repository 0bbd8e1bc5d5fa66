import { listOf } from '@/lib/audit/card/read-card';
import type { Rule } from '@/lib/audit/model/rule';
import { isObserved } from '@/lib/audit/model/unobserved';
import { textOf } from '@/lib/audit/snapshot/json';
import { digestOf } from '@/lib/platform/hash';
import { finding } from '../../finding';
import { agentRule, lines } from '../agent-rule';

export const signature: Rule = agentRule({
  id: 'a2a.signature',
  severity: 'high',
  cwe: ['CWE-347'],
  owasp: ['MCP04:2025'],
  doc: {
    title: 'The card is not signed by a pinned key',
    why: 'Whoever can change a card can send clients and their tokens elsewhere. Only a key that you got from the publisher shows who wrote it: the card’s own `jku` is never fetched. Signing is optional, so an unsigned card with no pinned key is low.',
    example: 'A card’s description was edited after it was signed.',
    remedy: 'Ask the publisher whether the card is theirs. If they changed keys, get the new one from them and pin it.',
  },
  check({ card, signature: checked }) {
    if (!isObserved(checked)) return checked;
    if (checked.state === 'verified') return [];
    const signers = listOf(card, 'signatures').map((entry) => textOf(entry, 'signedWith') ?? '(no key id)');
    const facts = { 'Signed with': lines(signers) || 'nothing' };
    if (checked.state === 'unpinned') {
      return signers.length > 0
        ? { notApplicable: 'The card is signed, but no key is pinned to check it against.' }
        : [finding('unsigned', 'low', 'The card is not signed, and no key is pinned.', facts)];
    }
    const message =
      checked.state === 'missing'
        ? 'The card is not signed, though a key is pinned.'
        : 'No signature fits a pinned key: the card was changed after signing, or someone else signed it.';
    return [finding('signature', 'high', message, { ...facts, 'Digest of the card': digestOf(card) })];
  },
});
