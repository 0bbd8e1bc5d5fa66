import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/lib/policy/schemas';
import { fieldChanges } from '@/lib/trail/field-changes';
import { PERIOD_GROUPS } from './periods';
import { policyChanges } from './policy-changes';

test('a row set to its default is no change', () => {
  expect(policyChanges(DEFAULT_POLICY, { ...DEFAULT_POLICY, rows: { rollback: 'pilot' } })).toEqual([]);
});

test('names moved rows and added overrides', () => {
  const changes = policyChanges(DEFAULT_POLICY, {
    ...DEFAULT_POLICY,
    rows: { defences: 'never' },
    overrides: [{ kinds: ['hosted'], tiers: [], rows: {}, approvers: { pilot: 2 } }],
  });
  expect(changes).toEqual([
    { field: 'Defences fire', before: 'From limited production', after: 'Not required' },
    { field: 'Override 1', before: undefined, after: 'Hosted, any risk. Approvers for pilot: 2.' },
  ]);
});

test('the form has a field for every period in the policy', () => {
  const edited = PERIOD_GROUPS.flatMap(({ periods }) => periods).reduce(
    (policy, { write }) => write(policy, 222),
    DEFAULT_POLICY,
  );
  const { rows, approvers, overrides, autoSuspend, ...periods } = DEFAULT_POLICY;
  const numbers = Object.values(periods).flatMap((value) => (typeof value === 'number' ? value : Object.values(value)));
  expect(fieldChanges(DEFAULT_POLICY, edited)).toHaveLength(numbers.length);
  expect(policyChanges(DEFAULT_POLICY, edited)).toHaveLength(numbers.length);
});
