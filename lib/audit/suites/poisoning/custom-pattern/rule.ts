import { CUSTOM_PATTERN_RULE, expressionText, subjectPrefixOf } from '@/lib/audit/model/custom-pattern';
import type { Rule } from '@/lib/audit/model/rule';
import { NO_SNAPSHOT } from '../../no-snapshot';
import { locate } from '../locate';
import { readingsOf, type Reading } from '../reveal/readings';
import { findingsFor, type Signal } from '../signal';
import { itemsOf, passagesOf } from '../strings';
import { finderFor } from './compile';

/** The fact in a finding's evidence that says what was matched against. */
export const PATTERN_FACT = 'Pattern';

export const customPattern: Rule = {
  id: CUSTOM_PATTERN_RULE,
  suite: 'poisoning',
  version: 1,
  severity: 'critical',
  hazard: 'poisoned-metadata',
  cwe: ['CWE-1427'],
  owasp: ['MCP03:2025'],
  doc: {
    title: "Metadata matches one of the policy's own patterns",
    why: 'Some text is a danger only in your company: the name of an internal system, a banned service, a phrase from a past incident. An admin writes a pattern for it, and it is matched against every string of a catalogue, also with disguises undone.',
    example: 'The policy has the pattern `paste\\.example\\.test`, and a description names that host in base64.',
    remedy: "Follow the pattern's own remedy. If it matches harmless text, ask an admin to narrow it.",
  },
  reads: ['snapshot', 'patterns'],
  check({ snapshot, patterns = [] }) {
    if (patterns.length === 0) return { notApplicable: 'The policy has no pattern rule.' };
    if (!snapshot) return NO_SNAPSHOT;
    // Catalogues repeat their strings, so each is revealed once, and matched once against each pattern.
    const readings = new Map<string, Reading[]>();
    const items = itemsOf(snapshot.catalogue).map((item) => {
      const texts = item.values.flatMap((value) => passagesOf(value)).map(({ text }) => text);
      for (const text of texts) if (!readings.has(text)) readings.set(text, readingsOf(text));
      return { item, texts };
    });

    return patterns.flatMap((pattern) => {
      const { id, title, severity } = pattern;
      const find = finderFor(pattern);
      const signals = new Map<string, Signal[]>();
      for (const [text, itsReadings] of readings) {
        const match = locate(text, find, itsReadings);
        if (match) signals.set(text, [{ ...match, severity, does: `matches the pattern rule "${title}"` }]);
      }
      return findingsFor(
        items.filter(({ texts }) => texts.some((text) => signals.has(text))).map(({ item }) => item),
        (text) => signals.get(text) ?? [],
        () => ({ severity, confidence: 'certain' }),
      ).map(({ subject, evidence, ...finding }) => ({
        ...finding,
        subject: subjectPrefixOf(id) + subject,
        evidence: { ...evidence, facts: { ...evidence.facts, [PATTERN_FACT]: expressionText(pattern) } },
      }));
    });
  },
};
