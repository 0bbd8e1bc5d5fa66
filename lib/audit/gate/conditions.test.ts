import { expect, it } from 'vitest';
import { diffSnapshots } from '@/lib/audit/suites/drift/diff-snapshots';
import { snapshotWith } from '@/test/fixtures/snapshots';
import { conditionsOf } from './conditions';

function conditionsBetween(before: object, after: object) {
  const taking = (properties: object) =>
    snapshotWith({ tools: [{ name: 'get_note', inputSchema: { type: 'object', properties } }] });
  const changes = diffSnapshots(taking(before), taking(after));
  return conditionsOf('drift.catalogue', { severity: 'low', evidence: { changes } });
}

it.each(['name', 'title', 'description'])('tells the shape of a parameter called %s from its wording', (name) => {
  const text = { [name]: { type: 'string' } };
  expect(conditionsBetween(text, {})).toEqual(['schema-change']);
  expect(conditionsBetween(text, { [name]: { type: 'string', maxLength: 20 } })).toEqual(['schema-change']);
  expect(conditionsBetween(text, { [name]: { type: 'string', title: 'Text', description: 'Any text.' } })).toEqual([]);
});
