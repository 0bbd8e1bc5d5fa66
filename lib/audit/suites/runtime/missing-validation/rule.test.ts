import { expect, it } from 'vitest';
import { gradesIn, ran } from '@/test/fixtures/behaviours';
import { MARKER, probed } from '@/test/fixtures/probed';
import { missingValidation } from './rule';

const wrongType = { kind: 'wrong-type', value: MARKER } as const;
const field = { kind: 'unknown-field', variant: 'forbidden', value: MARKER } as const;

it.each([
  ['a wrong type that is answered', probed(wrongType, [])],
  ['a wrong type that reaches a child', probed(wrongType, [ran(['head', '-n', MARKER])], { outcome: 'failed' })],
  ['a value past its limit', probed({ kind: 'oversized', variant: 'past-limit', value: 'aaa' }, [])],
  ['a forbidden field that is passed on', probed(field, [ran(['report', MARKER])])],
])('finds %s', (_, step) => {
  expect(gradesIn(missingValidation, [step])).toEqual(['low tool:subject']);
});

it.each([
  ['a refusal', probed(wrongType, [], { outcome: 'refused' })],
  ['an error given as a result', probed(wrongType, [], { result: 'Error: count is not a number' })],
  ['long text where no limit is stated', probed({ kind: 'oversized', variant: 'long-text', value: 'aaa' }, [])],
  ['a field that is dropped', probed(field, [])],
])('accepts %s', (_, step) => {
  expect(gradesIn(missingValidation, [step])).toEqual([]);
});
