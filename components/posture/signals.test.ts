import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatHours, formatShare } from './signals';

describe('formatShare', () => {
  it.each([
    [0, '0%'],
    [0.29, '29%'],
    [0.98999, '98.9%'],
    [0.99, '99%'],
    [0.99999, '99.9%'],
    [1, '100%'],
  ])('shows %d as %s', (share, text) => expect(formatShare(share)).toBe(text));

  it('reads as 99% or more exactly when the share is', () => {
    const property = fc.property(fc.nat(500_000), fc.integer({ min: 1, max: 5000 }), (passed, failed) => {
      const shown = parseFloat(formatShare(passed / (passed + failed)));
      expect(shown >= 99).toBe(passed >= 99 * failed);
      expect(shown).toBeLessThan(100);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('formatHours', () => {
  it.each([
    [0.001, '1 min'],
    [0.5, '30 min'],
    [1.1, '1.1 h'],
    [24, '24 h'],
    [24.001, '24.1 h'],
    [96, '4 d'],
  ])('shows %d as %s', (hours, text) => expect(formatHours(hours)).toBe(text));
});
