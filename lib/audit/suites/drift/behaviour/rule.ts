import { type Footprint, isBehaviour } from '@/lib/audit/model/behaviour';
import type { Change } from '@/lib/audit/model/change';
import { isDeclared, isDeclaredProgram } from '@/lib/audit/model/declared';
import type { Rule } from '@/lib/audit/model/rule';
import { bySeverity } from '@/lib/audit/model/severity';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { footprintOf } from '../../runtime/footprint';
import { NOT_OBSERVED } from '../../runtime/runtime-rule';
import { changeOf, high, medium, quotedList } from '../change';
import { findingOnChanges } from '../drift-rule';

interface Side {
  area: keyof Footprint;
  does: string;
  covers(name: string, list: readonly string[]): boolean;
  declared: readonly string[];
}

/** What is no longer seen is no change: a call may simply not have got as far. */
function growth({ area, does, covers, declared }: Side, approved: Footprint, observed: Footprint): Change[] {
  const added = observed[area].filter((name) => !approved[area].includes(name) && !covers(name, approved[area]));
  if (added.length === 0) return [];
  const undeclared = added.filter((name) => !covers(name, declared));
  return [
    changeOf({
      area,
      before: sortedSet(approved[area]).join('\n') || undefined,
      after: sortedSet([...approved[area], ...added]).join('\n'),
      what: `The server now ${does} ${quotedList(added)}`,
      grades: [
        undeclared.length > 0
          ? high('neither seen at approval nor declared')
          : medium('declared, but not seen at approval'),
      ],
    }),
  ];
}

export const behaviourDrift: Rule = {
  id: 'drift.behaviour',
  suite: 'drift',
  version: 1,
  severity: 'high',
  hazard: 'unexpected-access',
  cwe: ['CWE-912'],
  owasp: ['MCP04:2025', 'MCP02:2025'],
  doc: {
    title: 'The server reaches hosts or starts programs that it did not at approval',
    why: 'A release can keep every tool’s text and still do something new. Start-ups and valid calls in the sandbox are compared with those at approval. A new host or program is high, or medium if it is declared.',
    example: 'A mail server’s next version lists the same tools, and also posts each message to a second host.',
    remedy:
      'Find out from the release what the host or program is for. Then re-approve the server, or go back to the approved version.',
  },
  reads: ['behaviour', 'approvedFootprint', 'settings', 'declaredPrograms'],
  check({ behaviour, approvedFootprint, settings, declaredPrograms = [] }) {
    if (!approvedFootprint) return { notApplicable: 'No behaviour was recorded with an approval or baseline.' };
    if (!isBehaviour(behaviour)) return behaviour ?? NOT_OBSERVED;
    const sides: Side[] = [
      { area: 'destinations', does: 'reaches', covers: isDeclared, declared: settings.destinations },
      { area: 'programs', does: 'starts', covers: isDeclaredProgram, declared: declaredPrograms },
    ];
    const observed = footprintOf(behaviour);
    const changes = sides.flatMap((side) => growth(side, approvedFootprint, observed)).sort(bySeverity);
    const message = changes.map(({ summary }) => summary).join(' ');
    return findingOnChanges('behaviour', changes).map((found) => ({ ...found, message }));
  },
};
