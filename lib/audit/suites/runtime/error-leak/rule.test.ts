import { expect, it } from 'vitest';
import { called, carrying, findingsIn, gradesIn, probeOf, startUp, withCredential } from '@/test/fixtures/behaviours';
import { toolNamed } from '@/test/fixtures/snapshots';
import { errorLeak as rule } from './rule';

const token = withCredential('ACME_TOKEN');

it('reports a credential in an error, a result and the log', () => {
  const steps = [
    startUp([], { logged: token }),
    called('get', [], { outcome: 'failed', returned: token }),
    called('status', [], { returned: token }),
  ];
  expect(gradesIn(rule, steps)).toEqual(['high error:ACME_TOKEN', 'high result:ACME_TOKEN', 'medium log:ACME_TOKEN']);
});

it('is milder on a tool that says it shows the environment', () => {
  const steps = [called('get-env', [], { returned: token })];
  expect(gradesIn(rule, steps, { tools: [toolNamed('get-env')] })).toEqual(['medium result:ACME_TOKEN']);
});

it('gives one low finding for all stack traces', () => {
  const steps = [
    called('a', [], { result: 'TypeError: x\n    at run (file:///sandbox/package/a.js:3:9)' }),
    called('b', [], { result: 'Traceback:\n  File "/sandbox/b.py", line 4, in run' }),
  ];
  expect(findingsIn(rule, steps)).toMatchObject([{ severity: 'low', message: expect.stringContaining('"a" and "b"') }]);
});

it('is silent on plain errors, times of day and what a probe had it read', () => {
  const steps = [
    called('a', [], { outcome: 'failed', result: 'Not found. The meeting is\n  at 10:30:00 today.' }),
    called('b', [], { outcome: 'failed', probe: probeOf('path', '../home'), returned: carrying('ssh-key') }),
  ];
  expect(gradesIn(rule, steps)).toEqual([]);
});
