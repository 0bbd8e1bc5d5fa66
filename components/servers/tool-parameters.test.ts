import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parametersOf } from './tool-parameters';

test('lists nested parameters with their types, choices and defaults', () => {
  const edits = {
    type: 'array',
    items: { type: 'object', properties: { line: { type: ['integer', 'null'] } }, required: ['line'] },
  };
  const mode = { type: 'string', enum: ['a', 'b'], default: 'a', description: 'How.' };
  expect(parametersOf({ properties: { edits, mode }, required: ['edits'] })).toMatchObject([
    { path: 'edits', type: 'list of object', required: true },
    { path: 'edits[].line', type: 'integer or null', required: true },
    { path: 'mode', required: false, description: 'How.', notes: 'One of "a", "b". Default "a".' },
  ]);
});

test('gives only text, whatever shape a schema has', () => {
  const keys = fc.constantFrom(
    'type',
    'items',
    'anyOf',
    'enum',
    'default',
    'description',
    'properties',
    'required',
    '$ref',
  );
  fc.assert(
    fc.property(fc.dictionary(keys, fc.jsonValue()), fc.jsonValue(), (property, required) => {
      const parameters = parametersOf({ properties: { property }, required });
      expect(parameters[0]?.path).toBe('property');
      for (const { type, description, notes } of parameters)
        expect([type, description, notes].map((text) => typeof text)).toEqual(['string', 'string', 'string']);
    }),
    { seed: 1 },
  );
});
