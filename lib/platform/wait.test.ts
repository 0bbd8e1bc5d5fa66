import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { rest, waitAtMost, withDeadline } from './wait';

const never = new Promise<never>(() => {});
const tooSlow = (): Error => new Error('too slow');

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('work that ends in time gives its value or its error, and leaves no timer', async () => {
  expect(await withDeadline(Promise.resolve(1), 1000, tooSlow)).toBe(1);
  await expect(withDeadline(Promise.reject(new Error('its own')), 1000, tooSlow)).rejects.toThrow('its own');
  await waitAtMost(Promise.resolve(), 1000);
  expect(vi.getTimerCount()).toBe(0);
});

test('late work is an error under a deadline, and is left behind by a bounded wait', async () => {
  const outcomes = Promise.allSettled([withDeadline(never, 1000, tooSlow), waitAtMost(never, 1000)]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(await outcomes).toMatchObject([{ reason: { message: 'too slow' } }, { status: 'fulfilled' }]);
});

test('a rest ends quietly when its signal fires', async () => {
  const stop = new AbortController();
  const resting = rest(3_600_000, stop.signal);
  stop.abort();
  await expect(resting).resolves.toBeUndefined();
});
