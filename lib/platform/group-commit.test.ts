import { expect, test, vi } from 'vitest';
import { groupCommit } from './group-commit';

test('the first item goes at once, and those behind it share writes', async () => {
  const write = vi.fn(async (items: number[]) => items.map((item) => item * 10));
  expect(await Promise.all([1, 2, 3, 4].map(groupCommit(2, write)))).toEqual([10, 20, 30, 40]);
  expect(write.mock.calls).toEqual([[[1]], [[2, 3]], [[4]]]);
});

test('a failed write fails those that wait too, and the next item is tried', async () => {
  const write = vi.fn(async (items: number[]) => items).mockRejectedValueOnce(new Error('down'));
  const commit = groupCommit(1, write);
  expect(await Promise.allSettled([commit(1), commit(2)])).toMatchObject([
    { status: 'rejected' },
    { status: 'rejected' },
  ]);
  expect(await commit(3)).toBe(3);
});
