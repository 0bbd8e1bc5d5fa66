import { expect, it } from 'vitest';
import { findingsOn } from '@/test/fixtures/snapshots';
import { sourceDrift } from './rule';

const remote = { type: 'remote', url: 'https://a.example.test/mcp' };
const npm = { type: 'npm', name: 'notes', version: '1.0.0' };
const oci = (image: string) => ({ type: 'oci', image: `registry.example.test:5000/${image}` });
const git = (ref: string, url = 'https://git.example.test/team/notes') => ({ type: 'git', url, ref });
const COMMIT = 'c0'.repeat(20);
const artifact = { type: 'npm', name: 'notes', version: '1.1.0', hash: 'sha512-a', lockfile: 'a' } as const;

it.each([
  [remote, { ...remote, url: 'https://b.example.test/mcp' }, 'high'],
  [remote, { ...remote, transport: 'sse' }, 'low'],
  [remote, npm, 'high'],
  [npm, { ...npm, version: '1.1.0' }, 'low'],
  [npm, { ...npm, name: 'n0tes' }, 'high'],
  [npm, { ...npm, version: '1.1.0', args: ['/'] }, 'medium'],
  [oci('notes:1'), oci('notes:2'), 'low'],
  [oci('notes:1@sha256:a'), oci('notes:1@sha256:b'), 'high'],
  [oci('notes:1'), oci('other:1'), 'high'],
  [git('v1'), git('v2'), 'low'],
  [git('v1'), git(COMMIT), 'low'],
  [git(COMMIT), git('main'), 'medium'],
  [git('v1'), git('v1', 'https://git.example.test/team/notes.git'), 'low'],
  [git('v1'), git('v1', 'https://git.example.test/stranger/notes'), 'high'],
  [git('v1'), { ...git('v1'), directory: 'other' }, 'high'],
])('grades the source from %j to %j as %s, though the tools are the same', (before, after, severity) => {
  const findings = findingsOn(sourceDrift, { settings: { source: after } }, { settings: { source: before } });
  expect(findings).toMatchObject([{ subject: 'source', severity }]);
});

it.each([
  [{ version: '1.2.0', hash: 'sha512-b', lockfile: 'b' }, 'low'],
  [{ version: '1.0.0', hash: 'sha512-b' }, 'medium'],
  [{ lockfile: 'b' }, 'medium'],
  [{ hash: 'sha512-b' }, 'high'],
  [{ name: 'other' }, 'high'],
])('grades the artifact change %j as %s', (change, severity) => {
  expect(findingsOn(sourceDrift, { artifact: { ...artifact, ...change } }, { artifact })).toMatchObject([{ severity }]);
});
