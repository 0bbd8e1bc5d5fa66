import { expect, test } from 'vitest';
import type { Actor } from '@/lib/access/permissions';
import type { FindingSummary } from '@/lib/findings/schemas';
import { listRefusal, nextAfter, triageRefusal } from './triage';

const actor = (role: Actor['role']) => ({ id: 'me', role, token: null }) as Actor;
const finding = (fields: object = {}) =>
  ({ status: 'open', severity: 'high', server: { ownerId: 'other' }, ...fields }) as FindingSummary;

test.each([
  [['b'], 'c'],
  [['a', 'b', 'd'], 'c'],
  [['c', 'd'], 'b'],
  [['a', 'b', 'c', 'd'], undefined],
])('after %j comes %s', (done, next) => {
  expect(nextAfter(['a', 'b', 'c', 'd'], done)).toBe(next);
});

test('names the cause of a refusal', () => {
  expect(triageRefusal(actor('reviewer'), 'accept', finding())).toBeNull();
  expect(triageRefusal(actor('reviewer'), 'accept', finding({ severity: 'critical' }))).toMatch(/cannot be accepted/);
  expect(triageRefusal(actor('reviewer'), 'acknowledge', finding({ status: 'resolved' }))).toMatch(/already resolved/);
  expect(triageRefusal(actor('owner'), 'acknowledge', finding())).toMatch(/Only its owner/);
});

test('a critical finding becomes a false positive only beside its evidence', () => {
  const critical = finding({ severity: 'critical' });
  expect(triageRefusal(actor('reviewer'), 'dismiss', critical)).toBeNull();
  expect(listRefusal(actor('reviewer'), 'dismiss', critical)).toMatch(/read its evidence/);
});
