import { expect, test } from 'vitest';
import { sharedWarnings } from './shared-warnings';

test('a warning is folded once three servers have it', () => {
  const servers = [
    { name: 'notes', warnings: ['No such owner.', 'Disabled.'] },
    { name: 'wiki', warnings: [] },
    { name: 'tickets', warnings: ['Disabled.', 'No such owner.'] },
    { name: 'files', warnings: ['No such owner.'] },
  ];
  expect([...sharedWarnings(servers)]).toEqual([['No such owner.', ['notes', 'tickets', 'files']]]);
});
