import { expect, it } from 'vitest';
import { chooseSuites, parseEnv, parseHeaders, parseTimeout } from './flags';

it('splits variables and headers at the first separator; the last of a name wins', () => {
  expect(parseEnv(['A=b=c', 'EMPTY='])).toEqual({ A: 'b=c', EMPTY: '' });
  expect(parseHeaders(['x-key: old', 'X-Key:  a:b '])).toEqual({ 'X-Key': 'a:b' });
});

it.each([
  [parseEnv, 'hush'],
  [parseEnv, '=hush'],
  [parseHeaders, 'Bearer hush'],
  [parseHeaders, 'X Key: hush'],
  [parseHeaders, 'X-Key: hush\r\nOther: 1'],
])('refuses a malformed pair without quoting it: %#', (parse, pair) => {
  expect(() => parse([pair])).toThrow(/^--(?:env|header) (?![^]*hush)/);
});

it.each(['0', '-1', '', 'soon', 'Infinity', '1e9'])('refuses the timeout %j', (seconds) => {
  expect(() => parseTimeout(seconds)).toThrow('--timeout takes seconds');
});

it('leaves out suites that cannot run, and refuses when none can', () => {
  expect(chooseSuites(['Poisoning, synthetic', 'typo'], false)).toEqual({
    suites: ['poisoning'],
    leftOut: ['The suite "synthetic" needs --tasks.', 'There is no suite called "typo".'],
  });
  expect(() => chooseSuites(['typo'], false)).toThrow('--suite takes any of: poisoning');
});

it('turns drift on with a baseline', () => {
  expect(chooseSuites(['secrets'], true).suites).toEqual(['drift', 'secrets']);
});
