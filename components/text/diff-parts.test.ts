import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffParts } from './diff-parts';

test('the parts join up to both texts', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '.', '\u200B', '😀') });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { parts } = diffParts(before, after);
      const without = (kind: string) =>
        parts
          .filter((part) => part.kind !== kind)
          .map((part) => part.text)
          .join('');
      expect([without('added'), without('removed')]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
});

test('a change of whitespace alone is a change', () => {
  expect(diffParts('a b', 'a  b').parts).toContainEqual({ kind: 'added', text: '  ' });
});

test('one word is found in a huge text, and a huge rewrite is marked whole', () => {
  const filler = 'word '.repeat(50_000);
  expect(diffParts(`${filler}old ${filler}`, `${filler}new ${filler}`).parts[2]).toEqual({
    kind: 'added',
    text: 'new',
  });
  expect(diffParts(filler, 'other '.repeat(50_000)).coarse).toBe(true);
});
