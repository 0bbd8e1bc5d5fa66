import { expect, it } from 'vitest';
import { inputFor, snapshotWith } from '@/test/fixtures/snapshots';
import { evaluate } from './evaluate';
import { ORIGINAL_SEVERITY_FACT, withinBounds } from './severity-bounds';

it.each([
  ['critical', 'high', { max: 'medium' }, 'medium'],
  ['low', 'high', { max: 'medium' }, 'low'],
  ['info', 'low', { min: 'medium' }, 'medium'],
  ['high', 'high', { min: 'medium' }, 'high'],
  ['low', 'high', { min: 'critical' }, 'critical'],
  ['low', 'medium', { min: 'critical', max: 'critical' }, 'high'],
  ['high', 'low', { min: 'critical' }, 'high'],
] as const)('a %s finding of %s confidence within %j is %s', (severity, confidence, bounds, expected) => {
  const bounded = withinBounds({ subject: '', tool: null, message: '', evidence: {}, severity, confidence }, bounds);
  expect(bounded.severity).toBe(expected);
  expect(bounded.evidence.facts?.[ORIGINAL_SEVERITY_FACT]).toBe(expected === severity ? undefined : severity);
});

it('judges again only the rule whose bounds changed, and its outcome follows', async () => {
  const rule = 'poisoning.malformed-tool';
  const input = inputFor(snapshotWith({ tools: [{ name: 'save', description: 'Saves a page.' }] }));
  const previous = await evaluate(input);
  const bounded = await evaluate(input, { previous, severities: { [rule]: { max: 'low' } } });
  expect(previous.find((result) => result.rule === rule)!.outcome).toBe('fail');
  expect(bounded.filter(({ inputDigest }, index) => inputDigest !== previous[index]!.inputDigest)).toMatchObject([
    { rule, outcome: 'pass', findings: [{ severity: 'low' }] },
  ]);
});
