import { expect, test } from 'vitest';
import { readableLine } from './log';

test('text from a server cannot steer the terminal or forge a line', () => {
  const record = { time: new Date(), level: 'warn', pid: 1, msg: 'a\u001b[2J\nb', tool: 'c\u202e' };
  expect(readableLine(JSON.stringify(record))).toMatch(
    /^\d\d:\d\d:\d\d WARN a\\u\{1b\}\[2J\\u\{a\}b tool="c\\u\{202e\}"\n$/,
  );
});
