import type { Rule } from '@/lib/audit/model/rule';
import { findingOnChanges } from '../../drift/drift-rule';
import { diffParts } from '../../drift/part-diffs';
import { CARD_DIFFS } from './diff-card';

export const cardDrift: Rule = {
  id: 'a2a.card-drift',
  suite: 'a2a',
  version: 2,
  severity: 'high',
  hazard: null,
  cwe: ['CWE-494'],
  owasp: ['MCP03:2025', 'MCP02:2025'],
  doc: {
    title: 'The card changed since approval',
    why: 'Clients take a new card without asking. A new origin, weaker authentication, a lost signature or poisoned text is high; a new skill is medium; rewording is low.',
    example: 'An approved card no longer requires a token.',
    remedy: 'Read the changes. Re-approve the agent if they are expected; otherwise suspend it.',
  },
  reads: ['snapshot', 'baseline'],
  check({ snapshot, baseline }) {
    if (!snapshot?.catalogue.card) return { notApplicable: 'Only a registered agent has an approved card.' };
    if (!baseline?.parts.card) return { notApplicable: 'There is no approved card or baseline to compare with.' };
    return findingOnChanges('card', diffParts(CARD_DIFFS, baseline, snapshot));
  },
};
