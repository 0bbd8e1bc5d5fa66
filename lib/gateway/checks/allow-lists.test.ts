import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Call } from '../call';
import { gatewayRulesSchema } from '../rules/schemas';
import { aimsOf, internalDenial, listDenial } from './allow-lists';
import { isAllowedDestination } from './destinations';
import { keepOutputFields } from './output-fields';
import { isAllowedPath } from './paths';
import { schemaDenial } from './validate';

function callWith(
  given: object,
  { rule, inputSchema = { type: 'object' } }: { rule?: object; inputSchema?: object },
): Call {
  const rules = gatewayRulesSchema.parse({ tools: rule ? [{ tool: 'act', arguments: [rule] }] : [] });
  const tool = { name: 'act', definition: { inputSchema }, capabilities: ['sends-outward'] };
  const caller = { id: 'id', actor: 'user@example.test', tenant: 'north' };
  return { tool, caller, route: { rules }, params: {}, arguments: given, requestBytes: 10 } as unknown as Call;
}

it.each([
  [
    'id',
    ['rec-*'],
    ['rec-1', ['rec-1', 'rec-2']],
    ['rec-1; echo', 'rec-1\n', 'other', ['rec-1', 'other'], { id: 'rec-1' }],
  ],
  [
    'path',
    ['/data'],
    ['/data/a.txt', '/data'],
    ['/data-old/a', '/data/../a', '/data/%2e%2e/a', '/data/$HOME', 'data/a'],
  ],
  ['option', ['--short'], ['--short main', 'main'], ['--output=x', '--short; echo', "'-x'"]],
  ['tenant', [], ['north'], ['south', undefined, ['north', 'south']]],
  ['user', [], ['user@example.test'], ['other@example.test']],
  [
    'destination',
    ['*.example.test'],
    ['https://a.example.test/x', 'desk@mail.example.test'],
    [
      'https://a.example.test@other.test/',
      'https://aexample.test',
      'https://a.example.test:8443',
      'a@a.example.test, b@other.test',
    ],
  ],
])('a list of the kind %s lets through only what it names', (kind, allow, allowed, refused) => {
  const passes = (value: unknown) =>
    listDenial(callWith({ item: [{ value }] }, { rule: { argument: 'item.value', kind, allow } })) === null;
  expect([...allowed, ...refused].filter(passes)).toEqual(allowed);
});

it('refuses an internal address with no rule at all', () => {
  const isRefused = (url: string) => ((call) => internalDenial(call, aimsOf(call)) !== null)(callWith({ url }, {}));
  const internal = [
    'http://127.1/',
    'http://[::1]/',
    'http://0x7f000001/',
    'http://wiki/',
    'http://db.internal/',
    'file:///notes',
  ];
  expect([...internal, 'https://www.example.test/'].filter(isRefused)).toEqual(internal);
});

it('never allows a path that leads out of its folder, or a URL that a client would send elsewhere', () => {
  const spelt = (...parts: string[]) =>
    fc.array(fc.constantFrom(...parts), { maxLength: 8 }).map((list) => list.join(''));
  const stays = (path: string) => `${posix.resolve('/', decodeURIComponent(path))}/`.startsWith('/data/');
  fc.assert(
    fc.property(
      spelt('/', '..', '.', 'a', '%2e', '%2f', 'data'),
      (rest) => !isAllowedPath(`/data${rest}`, ['/data']) || stays(`/data${rest}`),
    ),
    { seed: 1, numRuns: 2000 },
  );
  const arrives = (url: string) => /^a\.example\.test\.?$/.test(new URL(url).host);
  const urls = spelt('a.example.test', 'other.test', '@', '\\', '/', '#', '?', ':', '.').map(
    (rest) => `https://${rest}`,
  );
  fc.assert(
    fc.property(urls, (url) => !isAllowedDestination(url, ['a.example.test']) || arrives(url)),
    { seed: 1, numRuns: 2000 },
  );
});

it('refuses unknown fields at any depth unless the schema makes room for them, and outlasts a slow pattern', () => {
  const properties = {
    page: { $ref: '#/$defs/page' },
    labels: { type: 'object', additionalProperties: { type: 'string' } },
    code: { type: 'string', pattern: '^(?=a)(a+)+$' },
  };
  const inputSchema = {
    type: 'object',
    properties,
    $defs: { page: { type: 'object', properties: { id: { type: 'integer' } } } },
  };
  const problem = (given: object) => schemaDenial(callWith(given, { inputSchema }))?.message;
  expect(problem({ page: { id: 1 }, labels: { any: 'thing' }, code: 'aa' })).toBeUndefined();
  expect(problem({ extra: 1 })).toContain('unknown field');
  expect(problem({ page: { id: 1, extra: 1 } })).toContain('unknown field');
  expect(problem({ page: { id: 'one' } })).toContain('must be integer');
  expect(problem({ code: `${'a'.repeat(60)}!` })).toContain('too long');
});

it('keeps only the allowed output fields, in text and in structured content', () => {
  const rows = { rows: [{ id: 1, note: 'private' }], total: 1 };
  const given = {
    content: [
      { type: 'text', text: JSON.stringify(rows) },
      { type: 'text', text: 'private' },
    ],
    structuredContent: rows,
  };
  const { result, trimmed } = keepOutputFields(given, ['rows.id']);
  expect([trimmed, result.structuredContent]).toEqual([true, { rows: [{ id: 1 }] }]);
  expect(JSON.stringify(result)).not.toContain('private');
});
