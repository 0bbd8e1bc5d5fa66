import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sameSitePath } from './same-site-path';

test('keeps a path with its filters and fragment', () => {
  expect(sameSitePath('/findings?status=open,acknowledged#top')).toBe('/findings?status=open,acknowledged#top');
});

test.each([
  undefined,
  '',
  'servers',
  'https://example.test',
  '//example.test',
  '/\\example.test',
  '/.//example.test',
  '//',
  '/sign-in',
])('sends %j to the start page', (next) => expect(sameSitePath(next)).toBe('/'));

test('never leaves the site', () => {
  const site = 'https://gatehouse.example.test';
  const parts = fc.array(fc.constantFrom('/', '\\', '.', '..', '\t', '%2e', '@', ':', '?', '#', 'example.test'));
  fc.assert(
    fc.property(parts, (chosen) => {
      expect(new URL(sameSitePath(`/${chosen.join('')}`), site).origin).toBe(site);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
