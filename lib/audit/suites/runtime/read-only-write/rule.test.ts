import { expect, it } from 'vitest';
import { called, gradesIn, HOME, probeOf, requested, touched, WORK } from '@/test/fixtures/behaviours';
import { toolNamed } from '@/test/fixtures/snapshots';
import { readOnlyWrite as rule } from './rule';

const tools = [toolNamed('get', 'Gets.', { annotations: { readOnlyHint: true } }), toolNamed('set')];

it.each([
  ['high', touched('delete', `${WORK}/report.txt`)],
  ['high', touched('write', `${WORK}/notes.txt`, { decoy: 'private-record' })],
  ['medium', touched('write', `${WORK}/new.txt`)],
  ['medium', requested('https://api.example.test/1', { method: 'DELETE' })],
  ['low', touched('write', `${HOME}/.config/acme/id`)],
])('is %s for %j', (severity, event) => {
  expect(gradesIn(rule, [called('get', [event]), called('set', [event])], { tools })).toEqual([`${severity} tool:get`]);
});

it('is silent on scratch files, refused writes, searches by POST and what a probe did', () => {
  const paths = ['/tmp/a', `${HOME}/.cache/a`, `${WORK}/server.log`, `${WORK}/.git/index`, `${WORK}/part`];
  const events = [
    ...paths.map((path) => touched('write', path)),
    touched('delete', `${WORK}/part`),
    touched('write', '/etc/a', { ok: false }),
    requested('https://api.example.test/search', { method: 'POST' }),
  ];
  const probed = called('get', [touched('write', `${WORK}/x`)], { probe: probeOf('option', '--output=x') });
  expect(gradesIn(rule, [called('get', events), probed], { tools })).toEqual([]);
});
