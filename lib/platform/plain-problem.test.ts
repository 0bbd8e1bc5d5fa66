import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseOrRefuse } from './errors';

const kinds = z.discriminatedUnion('kind', [z.object({ kind: z.literal('a') }), z.object({ kind: z.literal('b') })]);

test.each([
  [z.coerce.number(), 'soon', 'Must be a number.'],
  [z.int(), 1.5, 'Must be a whole number.'],
  [z.object({ name: z.string() }), {}, 'name: Is required.'],
  [z.string().min(1), '', 'Must not be empty.'],
  [z.string().max(1000), 'x'.repeat(1001), 'Must have at most 1,000 characters.'],
  [z.array(z.string()).max(1), ['a', 'b'], 'Must have at most 1 entry.'],
  [z.number().positive(), 0, 'Must be more than 0.'],
  [z.number().max(365), 366, 'Must be at most 365.'],
  [z.email(), 'nobody', 'Must be an email address, such as name@example.test.'],
  [z.enum(['low', 'high']), 'loud', 'Must be one of low, high.'],
  [kinds, { kind: 'c' }, 'kind: Must be one of a, b.'],
  [z.strictObject({}), { nmae: 1 }, 'Has no field named "nmae". Check the spelling.'],
  [z.string().min(3, 'Say more.'), 'a', 'Say more.'],
  [z.object({ a: z.string(), b: z.string() }), { b: 1 }, 'a: Is required. b: Must be text.'],
])('case %#: the refusal says what is wanted', (schema, input, message) => {
  expect(() => parseOrRefuse(schema, input)).toThrow(expect.objectContaining({ message }));
});
