import { expect, test } from 'vitest';
import type { Decision } from '@/lib/approvals/schemas';
import { advance } from './reading';

const table = (snapshotDigest: string | null, basis: string) =>
  ({ revisionId: 'r', snapshotDigest, basis }) as Decision;
const read = advance(null, table('s1', 'a'), 0);

test('follows a poll that rests on the same basis, and settles', () => {
  const latest = table('s1', 'a');
  const next = advance(read, latest, 0);
  expect(next.decision).toBe(latest);
  expect(advance(next, latest, 0)).toBe(next);
});

test('keeps the table that was read when someone else changes it', () => {
  expect(advance(read, table('s1', 'b'), 0)).toMatchObject({ decision: { basis: 'a' }, outdated: true });
});

test('follows the person’s own action, once', () => {
  const next = advance(read, table('s1', 'b'), 5);
  expect(next).toMatchObject({ decision: { basis: 'b' }, outdated: false });
  expect(advance(next, table('s1', 'c'), 5).outdated).toBe(true);
});

test('lets neither a new snapshot nor an unread change ride in on their own action', () => {
  expect(advance(read, table('s2', 'b'), 5)).toMatchObject({ decision: { basis: 'a' }, outdated: true });
  const outdated = advance(read, table('s1', 'b'), 0);
  expect(advance(outdated, table('s1', 'c'), 5)).toMatchObject({ decision: { basis: 'a' }, outdated: true });
});

test('does not let the owner’s new answers ride in on their own action', () => {
  const edited = { ...table('s1', 'b'), answers: { rollbackSteps: 'None.' } } as Decision;
  expect(advance(read, edited, 5)).toMatchObject({ decision: { basis: 'a' }, outdated: true });
});

test('just updates while there is no snapshot', () => {
  expect(advance(advance(null, table(null, 'a'), 0), table('s1', 'b'), 0)).toMatchObject({
    decision: { basis: 'b' },
    outdated: false,
  });
});
