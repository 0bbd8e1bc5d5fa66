import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isDeclared, isDeclaredProgram } from './declared';

it.each([
  ['api.example.test', ' API.example.test. '],
  ['api.example.test', 'https://user@api.example.test:8443/v1?a=b'],
  ['api.example.test', 'api.example.test:443'],
  ['api.example.test', 'cdn.example.test, api.example.test (REST)'],
  ['a.b.example.test', 'https://*.example.test/*'],
  ['example.test', '.example.test'],
  ['acme.example.test', '{tenant}.example.test'],
  ['api-eu.example.test', 'api-*.example.test'],
  ['xn--bcher-kva.example.test', 'bücher.example.test'],
  ['192.0.2.9', '192.0.2.0/24'],
  ['2001:db8::1', '[2001:DB8:0::1]:443'],
  ['127.0.0.1', 'http://localhost:3000'],
  ['any.example.test', '*'],
])('finds %s in %j', (host, destination) => {
  expect(isDeclared(host, [destination])).toBe(true);
});

it.each([
  ['api.example.test', 'example.test'],
  ['example.test', '*.example.test'],
  ['badexample.test', '.example.test'],
  ['api.example.test.drop.test', 'api.example.test'],
  ['drop.test', 'https://api.example.test/drop.test'],
  ['drop.test', '* api.example.test'],
  ['drop.test', 'none'],
  ['198.51.100.1', '192.0.2.0/24'],
])('does not find %s in %j', (host, destination) => {
  expect(isDeclared(host, [destination])).toBe(false);
});

it('finds any host in its own URL, whatever else was typed', () => {
  const holds = (host: string, other: string) => isDeclared(host, [other, `https://${host}/a`]);
  fc.assert(fc.property(fc.domain(), fc.string(), holds), { seed: 1 });
});

it('knows a program by its name, path or version', () => {
  const programs = ['git', 'python3.12', 'gitk'];
  expect(programs.map((one) => isDeclaredProgram(one, ['/usr/bin/git', 'python']))).toEqual([true, true, false]);
});
