import { expect, it } from 'vitest';
import { behaviourOf, findingsIn, gradesIn } from '@/test/fixtures/behaviours';
import { untestedTool as rule } from './rule';

const depth = (tool: string, tested: boolean) => ({
  ...{ tool, validCalls: 2, accepted: Number(tested), probes: 0 },
  depth: tested ? ('partial' as const) : ('not-tested' as const),
  reason: 'It said: no such invoice.',
});

it('lists the untested tools in one finding, with the fix', () => {
  const tools = [depth('b', false), depth('a', false), depth('c', true)];
  expect(findingsIn(rule, behaviourOf([], { tools }))).toMatchObject([
    { severity: 'info', message: expect.stringMatching(/"a" and "b".*sample arguments/) },
  ]);
});

it('is silent when every tool ran', () => {
  expect(gradesIn(rule, behaviourOf([], { tools: [depth('c', true)] }))).toEqual([]);
});
