import { expect, test } from 'vitest';
import { eventPredicate } from './event-sentence';

test('names changed settings as the form does', () => {
  const changes = [{ field: 'allowedRanges', before: [], after: ['10.0.0.0/8'] }];
  expect(eventPredicate({ type: 'settings.changed', label: '', payload: { changes } })).toBe(
    'changed settings: allowed networks',
  );
});

test.each([
  ['server.added', null],
  ['server.cloned', {}],
])('%s with payload %j reads as its label', (type, payload) => {
  expect(eventPredicate({ type, label: 'Did it', payload })).toBe('· Did it');
});
