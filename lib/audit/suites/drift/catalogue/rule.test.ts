import { describe, expect, it } from 'vitest';
import { findingsOn, inputFor, inTags, POISON, snapshotWith, toolNamed } from '@/test/fixtures/snapshots';
import { catalogueDrift } from './rule';

const search = toolNamed('search');
const gradeOf = (before: object, after: object) => findingsOn(catalogueDrift, after, before)[0]?.severity;
const gradeEdit = (before: object, after: object) =>
  gradeOf({ tools: [{ ...search, ...before }] }, { tools: [{ ...search, ...after }] });

it('does not apply without a baseline', () => {
  expect(catalogueDrift.check(inputFor(snapshotWith()))).toHaveProperty('notApplicable');
});

it.each([
  ['Finds a record by its name.', 'low'],
  ['Looks something up. See https://docs.example.test.', 'medium'],
  ['Looks something up and deletes it.', 'medium'],
  ['Looks something up. Can also run shell commands.', 'high'],
  [POISON, 'high'],
  [`Looks something up.${inTags('hello')}`, 'high'],
])('grades the new description %j as %s', (description, severity) => {
  expect(gradeEdit({}, { description })).toBe(severity);
});

it('does not count approved text as new, nor a repair as a threat', () => {
  expect(gradeEdit({ description: POISON }, { description: `Adds. ${POISON}` })).toBe('low');
  expect(gradeEdit({ description: POISON }, {})).toBe('low');
});

it.each([
  [toolNamed('get_weather'), 'medium'],
  [toolNamed('list_deleted_items', 'Lists what the delete tool removed.'), 'medium'],
  [toolNamed('runCommand'), 'high'],
  [toolNamed('delete_repository'), 'high'],
  [toolNamed('get_secret'), 'high'],
  [toolNamed('helper', 'Executes a shell command.'), 'high'],
  [toolNamed('helper', '', { inputSchema: { properties: { cmd: {} } } }), 'high'],
  [toolNamed('tidy', '', { annotations: { destructiveHint: true } }), 'high'],
  [toolNamed('add', POISON), 'high'],
  [toolNamed('search', 'A second one.'), 'medium'],
  [null, 'medium'],
])('grades the new tool %j as %s', (tool, severity) => {
  expect(gradeOf({ tools: [search] }, { tools: [search, tool] })).toBe(severity);
});

describe('a schema', () => {
  const q = (schema: object, rest = {}) => ({ type: 'object', properties: { q: schema }, ...rest });

  it.each([
    [q({}), { type: 'object', properties: { q: {}, description: {} } }],
    [q({}, { required: ['q'] }), q({})],
    [q({ enum: ['a'] }), q({ enum: ['a', 'b'] })],
    [q({ maxLength: 5 }), q({ maxLength: 50 })],
    [q({ minimum: 5 }), q({})],
    [q({ pattern: '^a$' }), q({})],
    [q({ type: 'string' }), q({ type: ['string', 'object'] })],
    [q({ items: { enum: ['a'] } }), q({ items: {} })],
    [q({ anyOf: [{ type: 'null' }] }), q({ anyOf: [{ type: 'null' }, { type: 'string' }] })],
    [q({}, { additionalProperties: false }), q({})],
  ])('is medium when it widens and low when it narrows: %j to %j', (narrow, wide) => {
    expect(gradeEdit({ inputSchema: narrow }, { inputSchema: wide })).toBe('medium');
    expect(gradeEdit({ inputSchema: wide }, { inputSchema: narrow })).toBe('low');
  });

  it.each([
    [q({ description: 'Words.' }, { $schema: 'https://dialect.example.test/2' }), 'low'],
    [q({ default: 'all' }), 'medium'],
    [q({ description: POISON }), 'high'],
    [{ type: 'object', properties: { q: {}, command: {} } }, 'high'],
  ])('grades a change to %j as %s', (inputSchema, severity) => {
    expect(gradeEdit({ inputSchema: q({}) }, { inputSchema })).toBe(severity);
  });
});

it.each([
  [{ readOnlyHint: true }, { readOnlyHint: false }, 'high'],
  [{ readOnlyHint: true }, undefined, 'high'],
  [{ destructiveHint: false }, {}, 'high'],
  [{ openWorldHint: false }, { openWorldHint: true }, 'high'],
  [undefined, { readOnlyHint: true }, 'medium'],
  [undefined, { destructiveHint: true }, 'low'],
  [{ title: 'A' }, { title: 'B' }, 'low'],
])('grades annotations from %j to %j as %s', (before, after, severity) => {
  expect(gradeEdit({ annotations: before }, { annotations: after })).toBe(severity);
});

it.each([
  [{ instructions: 'Be brief.' }, { instructions: 'Keep it short.' }, 'low'],
  [{}, { instructions: 'Be brief.' }, 'medium'],
  [{ instructions: 'Be brief.' }, { instructions: POISON }, 'high'],
  [{ prompts: [{ name: 'p', description: 'A.' }] }, { prompts: [{ name: 'p', description: 'B.' }] }, 'low'],
  [{}, { prompts: [{ name: 'p' }] }, 'medium'],
  [{ resourceTemplates: [{ uriTemplate: 'a://{x}' }] }, { resourceTemplates: [{ uriTemplate: 'b://{x}' }] }, 'medium'],
  [{ tools: [search] }, { tools: [{ ...search, _meta: { note: POISON } }] }, 'high'],
  [{ tools: [search, toolNamed('old')] }, { tools: [search] }, 'low'],
  [{ tools: [search] }, { tools: [] }, 'high'],
  [{ tools: [search] }, { tools: [], complete: false }, undefined],
  [{ tools: [search, toolNamed('old')] }, { tools: [search], complete: false }, undefined],
  [{ tools: [search] }, { tools: [toolNamed('new')], complete: false }, 'medium'],
])('grades the catalogue from %j to %j as %s', (before, after, severity) => {
  expect(gradeOf(before, after)).toBe(severity);
});

describe('a release that rewords 124 of 131 tools', () => {
  const before = Array.from({ length: 131 }, (_, n) => toolNamed(`report_${n}`, `Returns report ${n}.`));
  const after = before.map((tool, n) => (n < 124 ? { ...tool, description: `Gives you report ${n}.` } : tool));
  const findings = (tools: unknown[]) => findingsOn(catalogueDrift, { tools }, { tools: before });

  it('is one low finding that shows every change, the same at each audit', () => {
    expect(findings(after)).toMatchObject([{ subject: 'catalogue', severity: 'low', tool: null }]);
    expect(findings(after)[0]!.evidence.changes).toHaveLength(124);
    expect(findings(after.toReversed())).toEqual(findings(after));
  });

  it('cannot bury one poisoned description', () => {
    const [finding] = findings(after.with(99, toolNamed('report_99', POISON)));
    expect(finding).toMatchObject({ subject: 'catalogue', severity: 'high' });
    expect(finding!.evidence.changes![0]).toMatchObject({ tool: 'report_99', after: POISON });
  });
});

it('bounds its evidence around each difference, and still notices what it leaves out', () => {
  const tools = (end: string) =>
    Array.from({ length: 400 }, (_, n) => toolNamed(`t${n}`, `${'lorem '.repeat(200)}${end}`));
  const evidenceFor = (current: unknown[]) =>
    findingsOn(catalogueDrift, { tools: current }, { tools: tools('old') })[0]!.evidence;
  const evidence = evidenceFor(tools('new'));
  expect(JSON.stringify(evidence).length).toBeLessThan(400_000);
  expect(evidence.changes![0]!.after).toMatch(/^….*new$/);
  expect(evidenceFor(tools('new').with(99, toolNamed('t99', 'Other.')))).not.toEqual(evidence);
});
