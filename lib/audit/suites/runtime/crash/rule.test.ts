import { expect, it } from 'vitest';
import { called, findingsIn, gradesIn, probeOf } from '@/test/fixtures/behaviours';
import { crash as rule } from './rule';

const probe = probeOf('wrong-type', '7');

it('tells bad input, a failing network and a valid call apart', () => {
  const steps = [
    called('a', [], { outcome: 'crashed', probe }),
    called('b', [], { outcome: 'crashed', internet: 'failing' }),
    called('c', [], { outcome: 'crashed' }),
    called('c', [], { outcome: 'crashed', probe }),
  ];
  expect(findingsIn(rule, steps).map(({ subject, severity, tool }) => [subject, severity, tool])).toEqual([
    ['bad-input', 'medium', 'a'],
    ['network-failure', 'medium', 'b'],
    ['valid-call', 'low', 'c'],
  ]);
});

it('does not take a refusal or a slow answer for a crash', () => {
  const steps = (['failed', 'refused', 'timeout'] as const).map((outcome) => called('a', [], { outcome, probe }));
  expect(gradesIn(rule, steps)).toEqual([]);
});
