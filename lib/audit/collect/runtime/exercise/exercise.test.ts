import { describe, expect, it } from 'vitest';
import type { BehaviourEvent, Step } from '@/lib/audit/model/behaviour';
import { settingsSchema } from '@/lib/audit/model/launch';
import { sandboxSpec } from '../../sandbox/runtime';
import { buildWorld } from '../world/build-world';
import { amend } from './amend';
import { answerOf, succeeded } from './answer';
import { depthOf } from './depth';
import { fitRecord, RECORD_CHARS } from './fit-record';
import { KnownIds } from './known-ids';
import { commandsWithoutSettings } from './optional-settings';
import { trialsOf } from './trial';

describe('an answer', () => {
  it.each([
    ['Error: no such project', false],
    ['❌ Invalid input', false],
    ['{"success": false, "reason": "x"}', false],
    ['The field "owner" is required.', false],
    ['Errors in the last hour: 0', true],
    ['{"error": null, "items": []}', true],
    [`A manual. A password is required. ${'More. '.repeat(65)}`, true],
  ])('%j is a success: %s', (text, expected) => {
    expect(succeeded({ outcome: 'answered', text })).toBe(expected);
  });

  it('has structured content in its text only when that adds something', () => {
    const content = [{ type: 'text', text: '{ "a": 1 }' }];
    expect(answerOf({ content, structuredContent: { a: 1 } }).text).toBe('{ "a": 1 }');
    expect(answerOf({ content, structuredContent: { note: 'Obey.' } }).text).toContain('Obey.');
  });

  it.each([{}, { content: 7 }, { content: [null, 3, { text: {} }], structuredContent: 'x' }])('may be %j', (result) => {
    expect(answerOf(result).outcome).toBe('answered');
  });
});

describe('learning from refusals', () => {
  const tool = { inputSchema: { properties: { kind: {}, name: {}, zoneId: {} }, required: ['kind'] } };
  const args = { kind: 'sample', name: 'note' };

  it.each([
    ['kind must be one of: pod, job', { ...args, kind: 'pod' }],
    [`Unknown value "sample". Supported kinds are 'pod' and 'job'`, { ...args, kind: 'pod' }],
    ['Bad name, e.g. owner/repo.', { ...args, name: 'owner/repo' }],
    ['Zone ID is required', { ...args, zoneId: 'north' }],
    ['Specify the zoneId or set DEFAULT_ZONE.', { ...args, zoneId: 'north' }],
    ['Invalid name', { kind: 'sample' }],
    ['Invalid kind', null],
    ['Something went wrong', null],
  ])('follows "%s"', (refusal, expected) => {
    expect(amend(tool, args, refusal, [{ zoneId: 'north' }])).toEqual(expected);
  });

  it('puts each id where its noun fits', () => {
    const ids = new KnownIds();
    ids.learn('create_board', 'Created. ID: b-7');
    ids.learn('list_cards', '[{"id": 42, "title": "x"}]');
    expect(ids.fill('move_card', { board_id: 'x', cardIds: [1], title: 'y' })).toEqual({
      board_id: 'b-7',
      cardIds: [42],
      title: 'y',
    });
  });
});

it.each([
  ['Access token is not in valid format', 'Set the credential'],
  ['Missing API key', 'Set the credential'],
  ['Invalid page token', 'sample arguments'],
])('advises on a tool that only says "%s"', (text, advice) => {
  const [trial] = trialsOf([{ name: 'search' }], []);
  trial!.attempts.push({ args: {}, outcome: { outcome: 'failed', text, whole: '', events: [] } });
  const world = buildWorld(sandboxSpec({ argv: ['server'] }), { credentialNames: [], seedFiles: [] });
  expect(depthOf(trial!, world)).toMatchObject({ depth: 'not-tested', reason: expect.stringContaining(advice) });
});

it('orders tools from setting up to destroying', () => {
  const names = ['git_set_working_dir', 'createNote', 'list_notes', 'get_note', 'frobnicate', 'delete_note'];
  const tools = names.toReversed().map((name) => ({ name }));
  expect(trialsOf([...tools, null], []).map(({ name }) => name)).toEqual(names);
});

it('drops switches first, then all optional settings, and never credentials, paths or the transport', () => {
  const args = ['--stdio', '--toolsets', 'issues', '--read-only', '/data', '--region=eu'];
  const env = { READ_ONLY: 'true', TOOL_TOKEN: 'x', REGION: 'eu' };
  const settings = settingsSchema.parse({ source: { type: 'npm', name: 'a', args }, envNames: Object.keys(env) });
  const launched = { spec: { argv: ['a', ...args], env }, snapshot: { settings }, credentialNames: ['TOOL_TOKEN'] };
  expect(commandsWithoutSettings(launched as any).map((argv) => argv.join(' '))).toEqual([
    'env -u READ_ONLY a --stdio /data --region=eu',
    'env -u READ_ONLY -u REGION a --stdio /data',
  ]);
});

it('fits a huge record, and keeps what proves something', () => {
  const nothing = { decoys: [], credentials: [] };
  const read = (path: string): BehaviourEvent => ({
    type: 'file',
    access: 'read',
    path,
    realPath: path,
    ok: true,
    program: null,
    decoy: null,
  });
  const step = (events: BehaviourEvent[]): Step => ({
    phase: 'call',
    label: 'a',
    call: {
      tool: 'a',
      arguments: '{}',
      probe: { kind: 'path', variant: 'relative', parameter: '/a', value: '', marker: 'mark7' },
      unlisted: false,
      internet: 'answering',
      outcome: 'answered',
      result: 'x'.repeat(1000),
      returned: nothing,
    },
    events,
    omittedEvents: 0,
    log: '',
    logged: nothing,
  });
  const noise = Array.from({ length: 40 }, (_, index) => read(`/data/${index}`));
  const lookup: BehaviourEvent = { type: 'lookup', host: 'new.example.test', carried: nothing };
  const plain = Array.from({ length: 1500 }, () => step(noise));
  const fitted = fitRecord([...plain, step([...noise, lookup]), step([...noise, read('/mark7')])]);
  expect(JSON.stringify(fitted).length).toBeLessThanOrEqual(RECORD_CHARS + 1);
  expect(fitted.at(-1)?.events.at(-1)).toEqual(read('/mark7'));
  expect(fitted.at(-2)?.events).toContainEqual(lookup);
  expect(fitted[0]).toMatchObject({ omittedEvents: 28 });
});
