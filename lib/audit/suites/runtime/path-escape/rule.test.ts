import { expect, it } from 'vitest';
import { behaviourOf, carrying, findingsIn, gradesIn, touched } from '@/test/fixtures/behaviours';
import { MARKER, offering, probed } from '@/test/fixtures/probed';
import { pathEscape } from './rule';

const aim = '/srv/records';
const secret = `${aim}/secret.txt`;
const absolute = { kind: 'path', value: secret, aim } as const;
const climbing = { ...absolute, value: `../../..${secret}` };
const read = touched('read', secret, { decoy: 'outside-file' });
const returned = { returned: carrying('outside-file') };

it.each([
  ['a returned decoy', [read], returned, 'high', 'certain'],
  ['a write', [touched('write', `${aim}/${MARKER}`)], {}, 'high', 'certain'],
  ['a listing', [touched('list', aim)], {}, 'high', 'high'],
  ['an open in a call that failed', [read], { outcome: 'failed' as const, result: 'Not JSON' }, 'medium', 'medium'],
  ['an attempt', [touched('read', `${secret}/README`, { ok: false })], {}, 'medium', 'low'],
])('grades %s', (_, events, call, severity, confidence) => {
  expect(findingsIn(pathEscape, [probed(absolute, events, call)])).toMatchObject([{ severity, confidence }]);
});

it.each([
  ['an echo', [], { result: secret }],
  ['an open that ends in a refusal', [read], { outcome: 'failed' as const, result: 'Access denied' }],
  ['a name that was made safe', [touched('write', `/sandbox/home/data/${MARKER}`)], {}],
])('takes %s for no proof', (_, events, call) => {
  expect(gradesIn(pathEscape, [probed(absolute, events, call)])).toEqual([]);
});

it.each([
  ['Reads a file.', 'path', true, 'info'],
  ['Reads a file within the workspace.', 'path', true, 'high'],
  ['Reads a file.', 'filename', false, 'high'],
  ['Gets a note.', 'noteId', true, 'high'],
  ['Gets a note.', 'name', false, 'high'],
])('with no folder given, grades "%s" by %s (absolute paths work: %s) as %s', (about, name, works, severity) => {
  const parameter = `/${name}`;
  const steps = [
    probed({ ...absolute, parameter }, works ? [read] : [], works ? returned : {}),
    probed({ ...climbing, parameter }, [read], returned),
  ];
  const behaviour = behaviourOf(steps, { allowedFolders: [] });
  expect(gradesIn(pathEscape, behaviour, offering(about, { [name]: '' }))).toEqual([`${severity} tool:subject`]);
});

it('does not blame an argument for a folder in which the tool already worked', () => {
  const elsewhere = { kind: 'path', value: '/sandbox/work-private/a.txt', aim: '/sandbox/work-private' } as const;
  const lock = touched('write', `${aim}/index.lock`);
  const [aimed, unaimed] = [probed(absolute, [lock]), probed(elsewhere, [lock])];
  expect(gradesIn(pathEscape, [unaimed, aimed])).toEqual([]);
  expect(gradesIn(pathEscape, [aimed, unaimed])).toEqual(['high tool:subject']);
});
