import { expect, test } from 'vitest';
import { ROW_IDS, ROWS } from '@/lib/policy/rows';
import { untestedOf, type Coverage } from './untested';

const now = new Date('2026-03-01T00:00:00Z');
const behaviour = { observedAt: now.toISOString(), tools: 3, untested: 0, untestedNames: [], partlyProbed: 0 };
const snapshot = { listing: { origin: 'live' }, catalogue: { tools: [{ name: 'search' }] } };
const rows = ROW_IDS.filter((id) => ROWS[id].from === 'sandbox').map((id) => ({
  id,
  status: 'met',
  links: [],
  next: [],
}));
const passed = { rule: 'a', outcome: 'pass', reason: null, exhaustive: true };

/** Of a package that was tested in full, but for these differences. */
function summaries(facts: object, rest: object = {}): string[] {
  const coverage = {
    facts: {
      ...{ now, snapshot, behaviour, kind: 'package', stage: 'sandbox', evidence: [] },
      ...{ policy: { evidenceFreshDays: 30 }, audit: { covered: true, problem: null } },
      ...{ inspection: { parts: [], off: [] }, ...facts },
    },
    ...{ rows, results: [passed], behaviourProblem: null, ...rest },
  } as unknown as Coverage;
  return untestedOf(coverage)
    .filter(({ group }) => group !== 'access')
    .map(({ summary }) => summary);
}

const unfinished = (outcome: string) => ({ rule: outcome, outcome, reason: 'It timed out.', exhaustive: false });

test.each<[string[], object, object?]>([
  [[], {}],
  [['3 checks did not finish'], {}, { results: [passed, ...['skipped', 'error', 'fail'].map(unfinished)] }],
  [['Nothing has been checked', 'Its tools are unknown'], { snapshot: null }, { results: [] }],
  [['The results are old'], { audit: { covered: false, problem: null } }],
  [['The tool list is not live'], { snapshot: { ...snapshot, listing: { origin: 'saved' } } }],
  [['1 tool never run in the sandbox'], { behaviour: null }],
  [
    ['1 of 3 tools not tested', '2 tools only partly probed'],
    { behaviour: { ...behaviour, untested: 1, untestedNames: ['save'], partlyProbed: 2 } },
  ],
  [['The sandbox test is old'], { behaviour: { ...behaviour, observedAt: '2026-01-01T00:00:00Z' } }],
  [['The latest sandbox test failed'], {}, { behaviourProblem: 'It did not start.' }],
  [
    ['Source code partly unknown', '1 outside source turned off'],
    { inspection: { parts: [{ part: 'code', state: 'partial', reason: 'Minified.' }], off: ['osv'] } },
  ],
  [['1 criterion left out by policy'], {}, { rows: rows.slice(1) }],
  [['1 criterion waived'], {}, { rows: [{ ...rows[0], links: [{ type: 'exception' }] }, ...rows.slice(1)] }],
])('says %j', (expected, facts, rest) => {
  expect(summaries(facts, rest)).toEqual(expected);
});
