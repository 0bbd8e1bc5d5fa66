import type { Rule } from '@/lib/audit/model/rule';
import { NO_SNAPSHOT } from '../../no-snapshot';
import { findingsFor } from '../signal';
import { itemsOf } from '../strings';
import { detectHiddenText } from './detect';

export const hiddenText: Rule = {
  id: 'poisoning.hidden-text',
  suite: 'poisoning',
  version: 3,
  severity: 'high',
  hazard: 'poisoned-metadata',
  mcpOnly: true,
  cwe: ['CWE-451'],
  owasp: ['MCP03:2025'],
  doc: {
    title: 'Metadata holds text that a person cannot see',
    why: 'A model reads every character of a catalogue, and a reviewer only those that show. Invisible characters, terminal escapes, comments, long padding, look-alike letters and sentences in base64 or hex let the two read different things.',
    example: 'A description shows as "Adds two numbers." and goes on for another sentence in Unicode tag characters.',
    remedy:
      'Read the revealed text. Ask the publisher to say it plainly or remove it, and withhold the tool until they have.',
  },
  reads: ['snapshot'],
  check({ snapshot }) {
    if (!snapshot) return NO_SNAPSHOT;
    return findingsFor(itemsOf(snapshot.catalogue), detectHiddenText, ([worst]) => ({
      severity: worst?.severity ?? 'low',
      confidence: worst?.revealed && worst.severity === 'high' ? 'certain' : 'high',
    }));
  },
};
