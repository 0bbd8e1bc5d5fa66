import { expect, it } from 'vitest';
import { defaultBin } from './choose-bin';
import { isRegistrySpec, lockfileText, parseLockfile } from './lockfile';

const pinned = { version: '1.0.0', integrity: 'sha512-AAAA' };
const parse = (packages: object) => parseLockfile(JSON.stringify({ packages }));

it('gives the same text for the same tree', () => {
  const noisy = parse({ 'node_modules/b': { deprecated: 'Old.', ...pinned }, 'node_modules/a': pinned });
  expect(lockfileText(noisy)).toBe(lockfileText(parse({ 'node_modules/a': pinned, 'node_modules/b': pinned })));
});

it.each([
  { 'node_modules/a': { ...pinned, resolved: 'https://files.example.test/a.tgz' } },
  { 'node_modules/a': { ...pinned, link: true } },
  { 'node_modules/a': { version: '1.0.0' } },
  { 'node_modules/a': { ...pinned, version: 'file:../a' } },
  { 'node_modules/../a': pinned },
  { '../a': pinned },
])('refuses %j', (packages) => {
  expect(() => parse(packages)).toThrow(/only registry packages/);
});

it('tells registry specs from the others', () => {
  expect(['1.0.0', '>=1 <2 || ^3', 'next', '*', '', 'npm:@a/b@^1'].every(isRegistrySpec)).toBe(true);
  expect(['.', '..', '~/a', 'a.tgz', 'a/b', 'github:a/b', 'npm:a@file:b'].filter(isRegistrySpec)).toEqual([]);
});

it('chooses the program as npx does', () => {
  expect(defaultBin('@a/b', { x: 'cli.js', y: 'cli.js' })).toBe('x');
  expect(defaultBin('@a/b', { x: 'x.js', b: 'b.js' })).toBe('b');
  expect(defaultBin('@a/b', { x: 'x.js', y: 'y.js' })).toBeNull();
});
