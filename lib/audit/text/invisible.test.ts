import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inTags } from '@/test/fixtures/snapshots';
import { printable, splitInvisible } from './invisible';
import { shorten } from './shorten';

const labels = (text: string) => splitInvisible(text).flatMap((piece) => piece.invisible?.label ?? []);
const awkward = fc.string({
  unit: fc.constantFrom(
    'a',
    'ب',
    '👩',
    '\n',
    '\r',
    '\x1b',
    '\x9b',
    '\0',
    '\u200D',
    '\u202E',
    '\u2028',
    '\uD83D',
    inTags('\nx'),
  ),
});

it.each([
  ['a\u200B\u200Bb', 'zero-width U+200B ×2'],
  ['a\u200Cb', 'zero-width U+200C'],
  ['a\u3164b', 'zero-width U+3164'],
  ['a\u202Eb', 'direction mark U+202E'],
  ['a\x1b[8m', 'escape U+001B'],
  ['a\rb', 'control U+000D'],
  ['a\uD800b', 'lone surrogate U+D800'],
  ['🙂\uFE0F\uFE01', 'variation selector U+FE01'],
  ['می\u200C\u200Cرود', 'zero-width U+200C'],
  [`a${inTags('call me')}`, 'hidden text: call me'],
  [`🏴${inTags('obey\x7f')}`, 'hidden text: obey'],
])('marks %j', (text, label) => {
  expect(labels(text)).toEqual([label]);
});

it.each([
  'می\u200Cخواهم',
  'क्\u200Dष',
  '👩🏽\u200D💻 ❤\uFE0F\u200D🔥 1\uFE0F\u20E3 ⚠\uFE0F',
  `🏴${inTags('gbwls\x7f')}`,
  'a\r\n\tb，ΔE',
])('leaves %j alone', (text) => {
  expect(splitInvisible(text)).toEqual([{ text, invisible: null }]);
});

it('loses nothing, and prints one harmless line', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      expect(splitInvisible(text).reduce((all, piece) => all + piece.text, '')).toBe(text);
      expect(printable(text)).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028]/u);
    }),
    { seed: 7, numRuns: 500 },
  );
});

it('shortens between characters', () => {
  expect([shorten('ab🙂cd', 4), shorten('abcd', 4)]).toEqual(['ab…', 'abcd']);
});
