import { expect, test } from 'vitest';
import { readPrefixedTarget } from '@/lib/audit/import/launch/prefixed-target';
import { identityOf } from './identity';
import { filterOf } from './name-filter';
import { seenFrom } from './sources/source';

const of = (target: string) => identityOf(readPrefixedTarget(target).source);

test.each([
  ['https://wiki.example.test/mcp', 'HTTPS://Wiki.Example.test.:443/%6Dcp/#wiki'],
  ['https://wiki.example.test/mcp?a=1&b=2', 'https://wiki.example.test/mcp?b=2&key={secret:key}&a=1'],
  ['https://wiki.example.test/{secret:path}/mcp', 'https://wiki.example.test/${token}/mcp'],
  ['http://localhost:8080', 'http://127.0.0.1:8080/'],
  ['npm:@acme/wiki', 'npm:@acme/wiki@^2'],
  ['pypi:Acme_Wiki[all]==1.0', 'pypi:acme.wiki@2.0'],
  ['oci:wiki:1', `oci:docker.io/library/wiki@sha256:${'a'.repeat(64)}`],
])('%s is %s', (a, b) => {
  expect(of(a)).not.toBeNull();
  expect(of(a)).toBe(of(b));
});

test.each([
  ['https://wiki.example.test/mcp?tenant=a', 'https://wiki.example.test/mcp?tenant=b'],
  ['https://wiki.example.test/a', 'https://wiki.example.test/A'],
  ['https://wiki.example.test/mcp', 'http://wiki.example.test/mcp'],
  ['npm:acme-wiki', 'npm:acme_wiki'],
  ['npm:wiki', 'pypi:wiki'],
  ['oci:acme/wiki', 'oci:images.example.test/acme/wiki'],
])('%s is not %s', (a, b) => expect(of(a)).not.toBe(of(b)));

test('a command or a folder has no identity, so no listing can add one', () => {
  expect(identityOf({ type: 'command', command: 'node', args: [], cwd: null })).toBeNull();
  expect(identityOf({ type: 'folder', path: '/srv/wiki', args: [] })).toBeNull();
});

test('a pattern covers the whole name, and only * and ? are special', () => {
  const names = ['com.acme/wiki', 'COM.ACME/crm-demo', 'comxacme/wiki', 'org.com.acme/wiki', 'db(1)', 'db(12)'];
  const isWanted = filterOf({ include: ['com.acme/*', 'db(?)'], exclude: ['*-DEMO'] });
  expect(names.filter(isWanted)).toEqual(['com.acme/wiki', 'db(1)']);
});

test('another machine’s localhost is not this one', () => {
  const from = (registry: string) => seenFrom(new URL(registry), 'http://localhost:9000/mcp');
  expect(from('https://forge.example.test')).toBe('http://forge.example.test:9000/mcp');
  expect(from('http://127.0.0.1:4444')).toBe('http://localhost:9000/mcp');
});
