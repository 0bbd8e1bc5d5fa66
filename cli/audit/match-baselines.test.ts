import { expect, it } from 'vitest';
import { matchBaselines } from './match-baselines';

const parse = (list: string) => list.split(' ').map(([name = '', target = '']) => ({ name, target }));

it.each([
  ['a1', 'b2', ['b2']],
  ['a1 b2', 'b1 a2', ['a2', 'b1']],
  ['a1 b2', 'c2 a3', ['a3', 'c2']],
  ['a1 a2', 'a2', [undefined, 'a2']],
  ['a1', 'b2 c3', [undefined]],
])('matches %s against %s', (servers, entries, expected) => {
  expect(matchBaselines(parse(servers), parse(entries)).map((one) => one && one.name + one.target)).toEqual(expected);
});
