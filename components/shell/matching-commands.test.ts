import { expect, test } from 'vitest';
import { matchingCommands } from './matching-commands';

const PAGES = [
  { title: 'People', keywords: 'invite users' },
  { title: 'Records', keywords: 'public key' },
  { title: 'Public pages' },
];

test.each([
  ['', ['People', 'Records', 'Public pages']],
  ['pe', ['People']],
  ['Invite people', ['People']],
  ['public', ['Public pages', 'Records']],
  ['inv', []],
])('"%s" finds %j', (typed, titles) => {
  expect(matchingCommands(PAGES, typed).map(({ title }) => title)).toEqual(titles);
});
