import { expect, it } from 'vitest';
import { findingsOn, toolNamed } from '@/test/fixtures/snapshots';
import { openSchema } from './rule';

const taking = (value: unknown, name = 'a') =>
  toolNamed(name, 'Does a thing.', { inputSchema: { type: 'object', properties: { value } } });

it.each([
  [{ type: 'string' }, ['unbounded-values']],
  [{ anyOf: [{ type: 'null' }, { type: 'array', items: { type: 'number' } }] }, ['unbounded-values']],
  [{ type: 'object' }, ['open-objects']],
  [{ type: 'object', properties: {}, additionalProperties: true }, ['open-objects']],
  [{ description: 'Anything.' }, ['untyped-values']],
  [true, ['untyped-values']],
  [{ type: 'string', maxLength: 80 }, []],
  [{ type: 'string', format: 'uuid' }, []],
  [{ type: 'array', maxItems: 3, items: { enum: ['a'] } }, []],
])('judges %j', (schema, subjects) => {
  expect(findingsOn(openSchema, { tools: [taking(schema)] }).map(({ subject }) => subject)).toEqual(subjects);
});

it('gives a large server one bounded finding, which follows its tools but not their order', () => {
  const tools = Array.from({ length: 500 }, (_, index) => taking({ type: 'string' }, `tool_${index}`));
  const findings = findingsOn(openSchema, { tools });
  expect(findings).toMatchObject([{ severity: 'info', tool: null, message: expect.stringContaining('500 tools') }]);
  expect(JSON.stringify(findings).length).toBeLessThan(1500);
  expect(findingsOn(openSchema, { tools: tools.toReversed() })).toEqual(findings);
  expect(findingsOn(openSchema, { tools: tools.with(499, taking({ type: 'string' }, 'z')) })).not.toEqual(findings);
});
