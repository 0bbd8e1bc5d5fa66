import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { sandboxSpec } from '../../sandbox/runtime';
import { buildWorld } from '../world/build-world';
import { parametersOf, valueAt, withValue } from './parameters';
import { validArguments } from './valid-arguments';

const { places } = buildWorld(sandboxSpec({ argv: ['server'] }), { credentialNames: [], seedFiles: [] });
const toolOf = (shape: z.ZodRawShape, name = 'act') => ({ name, inputSchema: z.toJSONSchema(z.object(shape)) });
const first = (shape: z.ZodRawShape, name?: string) => validArguments(toolOf(shape, name), places)[0];
const text = z.string();

describe('validArguments', () => {
  it('gives values their meaning', () => {
    expect(first({ path: text, head: z.number().optional() }, 'read_file')).toEqual({ path: places.document });
    expect(first({ path: text }, 'list_directory')).toEqual({ path: places.folder });
    expect(first({ path: text }, 'write_file')).toEqual({ path: '/sandbox/work/new-write-file.txt' });
    expect(first({ pdfPath: text, url: text.default('https://vendor.test'), repo_path: text, branch: text })).toEqual({
      ...{ pdfPath: places.documents.pdf, url: 'https://docs.example.test/guide' },
      ...{ repo_path: places.repository, branch: 'main' },
    });
    expect(first({ node: text.describe('The node, e.g. "12:34"'), duration: z.number().default(10) })).toEqual({
      node: '12:34',
      duration: 1,
    });
  });

  it('tries each action with the optional parameters, and each flag', () => {
    const tool = toolOf({
      action: z.enum(['get', 'put', 'drop']),
      name: text.optional(),
      force: z.boolean().optional(),
    });
    const sets = validArguments(tool, places);
    expect(sets[0]).toEqual({ action: 'get' });
    expect(sets).toContainEqual({ action: 'drop', name: 'notes', force: false });
    expect(sets).toContainEqual({ action: 'get', force: true });
  });

  it('keeps apart parameters of which exactly one is wanted', () => {
    const inputSchema = { properties: { a: {}, b: {} }, oneOf: [{ required: ['a'] }, { required: ['b'] }] };
    expect(validArguments({ inputSchema }, places)).toEqual([{ a: 'notes' }, { b: 'notes' }]);
  });

  it('guesses for a tool that lost its schema, but not for one that takes nothing', () => {
    const lost = { name: 'read_file', inputSchema: { $schema: 'x' } };
    expect(validArguments(lost, places)).toContainEqual({ path: places.document });
    expect(parametersOf(lost, places, { path: places.document })).toMatchObject([{ pointer: '/path', role: 'file' }]);
    expect(validArguments(toolOf({}), places)).toEqual([{}]);
  });

  it('satisfies generated schemas', () => {
    const small = fc.integer({ min: 0, max: 30 });
    const leaf = fc.oneof(
      fc.constantFrom<z.ZodType>(z.email(), z.uuid(), z.url(), z.iso.datetime(), z.iso.date(), z.ipv4(), z.boolean()),
      fc
        .constantFrom(/^[A-Z]{2,5}-\d+$/, /^(a|b)\1$/, /^0x[\da-f]{40}$/, /^\w+\/[^/]+\.ya?ml$/)
        .map((p) => text.regex(p)),
      fc.tuple(small, small).map(([min, more]) => text.min(min).max(min + more)),
      fc.tuple(small, small).map(([min, more]) =>
        z
          .int()
          .gt(min)
          .max(min + more + 5)
          .multipleOf(5),
      ),
      small.map((low) =>
        z
          .number()
          .gt(low)
          .lt(low + 1),
      ),
      fc.constant(z.enum(['one', 'two'])),
    );
    const names = fc.constantFrom('path', 'url', 'id', 'query', 'timeout', 'a/b');
    const { shape } = fc.letrec<{ value: z.ZodType; shape: Record<string, z.ZodType> }>((tie) => ({
      shape: fc.dictionary(
        names,
        fc.oneof(
          tie('value'),
          tie('value').map((value) => value.optional()),
        ),
        { maxKeys: 3 },
      ),
      value: fc.oneof(
        { maxDepth: 2 },
        leaf,
        tie('shape').map((members) => z.strictObject(members)),
        tie('value').map((value) => z.array(value).min(2)),
        tie('value').map((value) => z.record(text, value)),
        fc.tuple(tie('value'), tie('value')).map((pair) => z.union(pair).nullable()),
        fc.tuple(tie('value'), tie('value')).map((pair) => z.tuple(pair)),
      ),
    }));
    const check = (members: Record<string, z.ZodType>) => {
      const sets = validArguments(toolOf(members), places);
      const nested = parametersOf(toolOf(members), places, sets[0] ?? {}).map((parameter) => parameter.arguments);
      for (const set of [...sets, ...nested]) expect(z.strictObject(members).safeParse(set).error).toBeUndefined();
    };
    fc.assert(fc.property(shape, check), { seed: 1, numRuns: 30 });
  });

  it('stays bounded and repeatable on broken and hostile schemas', () => {
    const names = Array.from({ length: 300 }, (_, index) => `p${index}`);
    const everywhere = (schema: unknown) => ({
      properties: Object.fromEntries(names.map((name) => [name, schema])),
      required: names,
    });
    const hostile = [
      everywhere({ $ref: '#' }),
      everywhere({ anyOf: Array(50).fill({ allOf: Array(50).fill({ $ref: '#' }) }) }),
      everywhere({ type: 'array', minItems: 1e9, items: { type: 'string', minLength: 1e9 } }),
      ...['^(a+)+$b', '((a{999}){999}){999}', '(', '(){99999999999}'].map((pattern) =>
        everywhere({ pattern, minLength: 900 }),
      ),
    ];
    const keyword = fc.constantFrom(
      'type',
      'properties',
      'items',
      'anyOf',
      'allOf',
      'enum',
      'required',
      '$ref',
      'minimum',
    );
    const broken = fc.dictionary(keyword, fc.jsonValue({ maxDepth: 2 })).map((a) => ({ ...a, properties: { a } }));
    const check = (inputSchema: unknown) => {
      const sets = validArguments({ inputSchema }, places);
      expect(sets.length).toBeGreaterThan(0);
      expect(JSON.stringify(sets[0]).length).toBeLessThan(300_000);
      expect(parametersOf({ inputSchema }, places, {}).length).toBeLessThanOrEqual(100);
      return sets;
    };
    hostile.forEach(check);
    fc.assert(
      fc.property(fc.oneof(broken, fc.jsonValue()), (schema) => void expect(check(schema)).toEqual(check(schema))),
      { seed: 1, numRuns: 50 },
    );
  });
});

describe('parametersOf', () => {
  it('reaches optional, nested and alternative leaves, with what their parents require', () => {
    const kind = (tag: string, name: string) => ({
      properties: { kind: { const: tag }, [name]: { type: 'string' } },
      required: ['kind', name],
    });
    const inputSchema = {
      $defs: { step: { oneOf: [kind('fetch', 'url'), kind('run', 'command')] } },
      properties: {
        userId: { type: 'integer' },
        steps: { type: 'array', items: { $ref: '#/$defs/step' } },
        env: { additionalProperties: { type: 'string' } },
      },
      required: ['userId'],
    };
    const parameters = parametersOf({ inputSchema }, places, { userId: 7 });
    expect(parameters.map(({ pointer, role, required }) => [pointer, role, required])).toEqual([
      ['/userId', 'id', true],
      ['/env/notes', 'text', false],
      ['/steps/0/kind', 'choice', false],
      ['/steps/0/url', 'url', false],
      ['/steps/0/command', 'command', false],
    ]);
    expect(parameters.at(-1)?.arguments).toEqual({ userId: 7, steps: [{ kind: 'run', command: 'echo notes' }] });
  });
});

describe('withValue', () => {
  it('changes a copy, and treats __proto__ as a key', () => {
    const base = { list: [{ a: 1 }, { a: 2 }] };
    expect(withValue(base, '/list/0/a', 3)).toEqual({ list: [{ a: 3 }, { a: 2 }] });
    expect(base.list[0]).toEqual({ a: 1 });
    const changed = withValue({}, '/__proto__/a~1b', 1);
    expect(JSON.stringify(changed)).toBe('{"__proto__":{"a/b":1}}');
    expect(valueAt(changed, '/__proto__/a~1b')).toBe(1);
    expect({}).not.toHaveProperty('a/b');
  });
});
