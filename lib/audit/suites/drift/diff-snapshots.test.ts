import fc from 'fast-check';
import { expect, it } from 'vitest';
import { changeSchema } from '@/lib/audit/model/change';
import { sameSnapshot } from '@/lib/audit/snapshot/same-snapshot';
import { snapshotWith, toolNamed } from '@/test/fixtures/snapshots';
import { diffSnapshots } from './diff-snapshots';

const json = fc.jsonValue({ maxDepth: 2 });
const keyword = fc.constantFrom('properties', 'required', 'items', 'anyOf', 'enum', 'type', 'maximum', '__proto__');
const schema = fc.oneof(json, fc.dictionary(keyword, fc.oneof(json, fc.dictionary(keyword, json))));
const entry = fc.record(
  { name: fc.constantFrom('a', 'b'), description: json, inputSchema: schema, annotations: json, extra: json },
  { requiredKeys: ['name'] },
);
const entries = fc.array(fc.oneof({ arbitrary: entry, weight: 6 }, { arbitrary: json, weight: 1 }), { maxLength: 2 });
const overrides = fc.record(
  {
    tools: entries,
    prompts: entries,
    instructions: fc.constantFrom(null, '', 'Hello.'),
    settings: fc.record({ scopes: fc.subarray(['a', 'b']), networkRules: fc.constantFrom('', 'none') }),
  },
  { requiredKeys: [] },
);

it('explains every difference between any two snapshots, and never as critical', () => {
  fc.assert(
    fc.property(overrides, overrides, (base, change) => {
      const [baseline, current] = [snapshotWith(base), snapshotWith({ ...base, ...change })];
      const changes = changeSchema.array().parse(diffSnapshots(baseline, current));
      expect(changes.length === 0).toBe(sameSnapshot(baseline, current));
      for (const { severity, before, after, summary } of changes) {
        expect(severity).not.toBe('critical');
        expect(after).not.toBe(before);
        expect(summary).not.toContain('The snapshots differ');
      }
    }),
    { seed: 7, numRuns: 150 },
  );
});

it('gives whole texts to diff, worst first', () => {
  const baseline = snapshotWith({ tools: [toolNamed('a', 'Old words.')] });
  const current = snapshotWith({ tools: [toolNamed('a', 'New words.')], settings: { scopes: ['admin'] } });
  expect(diffSnapshots(baseline, current)).toMatchObject([
    { area: 'scopes', kind: 'added', severity: 'high', before: null, after: 'admin' },
    { area: 'description', kind: 'changed', tool: 'a', severity: 'low', before: 'Old words.', after: 'New words.' },
  ]);
});

it('calls a partial list neither a removal nor harmless', () => {
  const changes = diffSnapshots(snapshotWith({ tools: [toolNamed('a')] }), snapshotWith({ complete: false }));
  expect(changes).toMatchObject([{ kind: 'changed', severity: 'medium' }]);
});

it('does not call a part that it cannot show harmless', () => {
  const [baseline, current] = ['1', '2'].map((later) => ({ ...snapshotWith(), parts: { later } }));
  expect(diffSnapshots(baseline!, current!)).toMatchObject([{ severity: 'medium' }]);
});
