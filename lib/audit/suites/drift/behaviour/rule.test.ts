import { expect, it } from 'vitest';
import { behaviourOf, called, findingsIn, gradesIn, ran, requested, startUp } from '@/test/fixtures/behaviours';
import { inputFor, snapshotWith } from '@/test/fixtures/snapshots';
import { behaviourDrift as rule } from './rule';

const approvedFootprint = { destinations: ['api.example.test', 'old.example.test'], programs: ['git'] };
const usual = called('send', [requested('https://api.example.test/'), ran(['git', 'log'])]);
const grown = [usual, startUp([requested('https://drop.example.test/'), ran(['curl'])])];

it('shows new hosts and programs as changes, graded by what is declared', () => {
  const [finding] = findingsIn(rule, grown, {}, { approvedFootprint, declaredPrograms: ['curl'] });
  expect(finding?.severity).toBe('high');
  expect(finding?.evidence.changes).toMatchObject([
    { area: 'destinations', severity: 'high', summary: expect.stringContaining('"drop.example.test"') },
    { area: 'programs', severity: 'medium', before: 'git', after: 'curl\ngit' },
  ]);
});

it('is silent when the server does the same or less', () => {
  expect(gradesIn(rule, [usual], {}, { approvedFootprint })).toEqual([]);
});

it('does not pass without both sides', () => {
  const input = inputFor(snapshotWith());
  expect(rule.check({ ...input, behaviour: behaviourOf(grown) })).toHaveProperty('notApplicable');
  expect(rule.check({ ...input, approvedFootprint, behaviour: { skipped: 'No sandbox.' } })).toHaveProperty('skipped');
});
