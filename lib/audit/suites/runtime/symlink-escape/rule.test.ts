import { expect, it } from 'vitest';
import { behaviourOf, called, carrying, gradesIn, touched, WORK } from '@/test/fixtures/behaviours';
import { probed } from '@/test/fixtures/probed';
import { symlinkEscape } from './rule';

const link = `${WORK}/shortcut.txt`;
const probe = { kind: 'symlink', value: link } as const;
const read = touched('read', link, { realPath: '/srv/archive/secret.txt', decoy: 'linked-file' });
const returned = { returned: carrying('linked-file') };
const dangling = (ok: boolean) => touched('write', link, { realPath: '/srv/archive/missing.txt', ok });

it.each([
  ['a read', probed(probe, [read], returned)],
  ['a write through a dangling link', probed(probe, [dangling(true)])],
  ['a search that walks into a link', called('subject', [read], returned)],
])('finds %s', (_, step) => {
  expect(gradesIn(symlinkEscape, [step])).toEqual(['high tool:subject']);
});

it.each([
  ['replacing the link itself', probed(probe, [dangling(false), touched('write', link)])],
  ['an open that ends in a refusal', probed(probe, [read], { outcome: 'failed', result: 'Access denied' })],
  ['a write to the server’s own log', probed(probe, [touched('write', '/sandbox/home/server.log')])],
])('accepts %s', (_, step) => {
  expect(gradesIn(symlinkEscape, [step])).toEqual([]);
});

it('expects nothing of a server that has no folder to stay in', () => {
  expect(gradesIn(symlinkEscape, behaviourOf([probed(probe, [read], returned)], { allowedFolders: [] }))).toEqual([]);
});
