import { expect, test } from 'vitest';
import { withKeys } from './with-keys';

const keysOf = (...names: string[]) => withKeys(names.map((name) => ({ name }))).map(({ key }) => key);

test('a key is the name, or the position of a tool that has none of its own', () => {
  expect(keysOf('read', 'read', '')).toEqual(['read', '1#', '2#']);
});

test('no name makes a row open another tool', () => {
  const long = 'a'.repeat(200);
  expect(keysOf(`${long}1`, `${long}2`)).toEqual([long, '1#']);
  expect(keysOf('1#', '')).toEqual(['1#', '1##']);
  expect(keysOf('', '0#')).toEqual(['0#', '1#']);
});
