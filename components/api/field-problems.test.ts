import { expect, test } from 'vitest';
import { withFieldLabels } from './field-problems';

test.each([
  ['settings.url', 'URL'],
  ['ownerId', 'Owner'],
  ['expiresInDays', 'Expires in days'],
  ['allowedRanges.0', 'Allowed ranges, entry 1'],
  ['identities.2.name', 'Name, entry 3'],
  ['credentials.env.API_KEY', 'API_KEY'],
])('%s is shown as %s', (path, label) => {
  expect(withFieldLabels(`${path}: Is wrong.`, { [path]: 'Is wrong.' })).toBe(`${label}: Is wrong.`);
});

test('a message that does not spell out a path is left alone', () => {
  expect(withFieldLabels('That name is taken.', { name: 'That name is taken.' })).toBe('That name is taken.');
});
