import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FINDING_MOVES, FINDING_STATUSES, statusAfter, type FindingStatus } from './lifecycle';

test('whatever happens to a finding, only an audit takes it into or out of resolved', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...FINDING_MOVES), { maxLength: 30 }), (moves) => {
      let status: FindingStatus = 'open';
      for (const move of moves) {
        const next: FindingStatus | null = statusAfter(status, move);
        if (!next) continue;
        expect(next).not.toBe(status);
        expect(next === 'resolved').toBe(move === 'resolve');
        expect(status === 'resolved').toBe(move === 'recur');
        status = next;
      }
    }),
    { seed: 1 },
  );
});

test('no status is a dead end', () => {
  for (const status of FINDING_STATUSES.filter((one) => one !== 'open')) {
    expect(FINDING_MOVES.map((move) => statusAfter(status, move))).toContain('open');
  }
});
