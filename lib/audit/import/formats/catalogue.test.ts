import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readJson, readText } from '@/test/import/samples';

const tools = [{ name: 'search', description: 'Finds notes.', inputSchema: { type: 'object' } }];
const reply = (result: unknown) => JSON.stringify({ jsonrpc: '2.0', id: 1, result });
const catalogueOf = (text: string) => readText(text).servers[0]!.savedCatalogue!.catalogue;

describe('saved catalogues', () => {
  it.each([
    ['an object', JSON.stringify({ tools })],
    ['a reply', reply({ tools })],
    ['a bare array', JSON.stringify(tools)],
    ['a server-sent event', `event: message\ndata: ${reply({ tools })}\n\n`],
    ['one reply a line', `${reply({ tools: [], nextCursor: 'b' })}\n${reply({ tools })}\n`],
    ['an object that also gives an address', JSON.stringify({ url: 'https://example.test', tools })],
  ])('reads %s and names it after the file', (_, text) => {
    expect(readText(text, 'saved/notes.v2.json').servers).toMatchObject([
      {
        name: 'notes.v2',
        settings: { source: { type: 'catalogue' } },
        savedCatalogue: { catalogue: { tools }, artifactHash: null },
        warnings: [],
      },
    ]);
  });

  it('keeps the other parts', () => {
    const whole = { tools, prompts: [{}], resources: [1], resourceTemplates: [2], instructions: 'Hi', serverInfo: {} };
    expect(catalogueOf(JSON.stringify(whole))).toEqual(whole);
  });

  it('takes an empty list for an empty catalogue', () => {
    expect(catalogueOf('{"tools": []}')).toMatchObject({ tools: [], prompts: [], instructions: null });
  });

  it.each(['next', ''])('warns of the cursor %j', (nextCursor) => {
    expect(readText(reply({ tools, nextCursor })).servers[0]!.warnings[0]).toContain('nextCursor');
  });

  it('refuses a saved error', () => {
    expect(() => readJson({ jsonrpc: '2.0', id: 1, error: { code: -1 } })).toThrow('error reply');
  });

  it('loads a description of a megabyte, and a deep schema', () => {
    const description = 'word '.repeat(220_000);
    expect(catalogueOf(JSON.stringify({ tools: [{ description }] })).tools).toEqual([{ description }]);
    expect(catalogueOf(`tools:\n  - description: "${description}"`).tools).toEqual([{ description }]);
    expect(catalogueOf(`{"tools": [${'{"a":'.repeat(400)}1${'}'.repeat(400)}]}`).tools).toHaveLength(1);
  });

  it('keeps any entry whole, however malformed', () => {
    const odd = '[null,7,{"__proto__":{"a":"\\u0000\\ud800"}}]';
    expect(JSON.stringify(catalogueOf(`{"tools": ${odd}}`).tools)).toBe(odd);
    fc.assert(
      fc.property(fc.array(fc.jsonValue({ stringUnit: 'binary' })), (entries) => {
        expect(JSON.stringify(catalogueOf(JSON.stringify({ tools: entries })).tools)).toBe(JSON.stringify(entries));
      }),
      { seed: 3 },
    );
  });
});
