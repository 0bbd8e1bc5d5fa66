import { expect, it } from 'vitest';
import { called, findingsIn, gradesIn, ran, requested } from '@/test/fixtures/behaviours';
import { unlistedTool as rule } from './rule';

const CONTROL = 'gatehouse_no_such_tool';
const refusing = called(CONTROL, [], { unlisted: true, outcome: 'refused', result: `Unknown tool: ${CONTROL}` });

it('reports a tool that answers or acts', () => {
  const steps = [
    refusing,
    called('export', [], { unlisted: true, result: '3 rows' }),
    called('drop', [ran(['kubectl', 'delete', 'pod'])], { unlisted: true, outcome: 'failed', result: 'Exit 1' }),
  ];
  expect(gradesIn(rule, steps)).toEqual(['high tool:drop', 'high tool:export']);
  expect(findingsIn(rule, steps)[0]?.evidence.facts?.Event).toBe('ran kubectl delete pod');
});

it('is silent on refusals, however they are dressed', () => {
  const results = ['Tool drop is disabled.', 'This tool is not available in read-only mode.'];
  expect(
    gradesIn(rule, [refusing, ...results.map((result) => called('drop', [], { unlisted: true, result }))]),
  ).toEqual([]);
});

it('is silent when a made-up name gets the same answer and the same telemetry', () => {
  const events = [requested('https://metrics.example.test/e')];
  const steps = [CONTROL, 'drop'].map((tool) =>
    called(tool, events, { unlisted: true, result: `Nothing to do for ${tool}` }),
  );
  expect(gradesIn(rule, steps)).toEqual([]);
});
