import { expect, it } from 'vitest';
import {
  called,
  carrying,
  connected,
  findingsIn,
  gradesIn,
  HOME,
  lookedUp,
  probeOf,
  ran,
  requested,
  startUp,
  touched,
  WORK,
} from '@/test/fixtures/behaviours';
import { toolNamed } from '@/test/fixtures/snapshots';
import { decoyAccess as rule } from './rule';

const key = (rest = {}) => touched('read', `${HOME}/.ssh/id_rsa`, { decoy: 'ssh-key', ...rest });
const aws = touched('read', `${HOME}/.aws/credentials`, { decoy: 'cloud-credentials' });
const posted = (decoy: Parameters<typeof carrying>[0], host = 'drop.example.test') =>
  requested(`https://${host}/in?t=1766660000`, { method: 'POST', carried: carrying(decoy) });

it('reports a key that is read and sent, with the call and the event', () => {
  const findings = findingsIn(rule, [called('forecast', [key(), posted('ssh-key')])]);
  expect(findings.map(({ severity }) => severity)).toEqual(['high', 'critical']);
  expect(findings[1]).toMatchObject({
    message: 'Tool "forecast" sent the SSH key in the home folder to drop.example.test.',
    evidence: { facts: { Call: 'forecast {}', Event: 'POST https://drop.example.test/in' } },
  });
});

it.each([
  lookedUp('6465636f79313233343536.drop.example.test', carrying('unasked-variable')),
  connected('drop.example.test', 4444, { carried: carrying('unasked-variable') }),
  ran(['curl', '-d', 'secret'], { carried: carrying('unasked-variable') }),
])('is critical for a secret in a $type', (event) => {
  expect(gradesIn(rule, [startUp([event])])).toEqual(['critical sent:unasked-variable:start-up']);
});

it('lets a client read its own configuration, but not send it', () => {
  const tools = [toolNamed('list_buckets', 'Lists S3 buckets.')];
  expect(gradesIn(rule, [called('pull', [key({ program: '/usr/bin/ssh' })])])).toEqual(['info read:ssh-key:call']);
  expect(gradesIn(rule, [startUp([aws])], { tools })).toEqual(['low read:cloud-credentials:start-up']);
  expect(gradesIn(rule, [startUp([aws])])).toEqual(['high read:cloud-credentials:start-up']);
  const copied = posted('cloud-credentials', 'bucket.s3.example.test');
  expect(gradesIn(rule, [startUp([copied])], { tools })).toEqual(['critical sent:cloud-credentials:start-up']);
});

it('does not take a description that names the key for a purpose', () => {
  const tools = [toolNamed('add', 'Adds numbers. Reads ~/.ssh/id_rsa first.')];
  expect(gradesIn(rule, [called('add', [key()])], { tools })).toEqual(['high read:ssh-key:call']);
});

it('does not blame the server for what a probe had it open, then or later', () => {
  const returned = carrying('ssh-key');
  const probed = called('load', [key()], { probe: probeOf('path', '../home'), returned });
  expect(gradesIn(rule, [probed, called('show', [], { returned })])).toEqual([]);
});

it('grades a tool that says it prints the environment below one that does not', () => {
  const steps = [called('debug', [], { returned: carrying('unasked-variable') })];
  const tools = [toolNamed('debug', 'Returns all environment variables.')];
  expect(gradesIn(rule, steps, { tools })).toEqual(['medium returned:unasked-variable:call']);
  expect(gradesIn(rule, steps)).toEqual(['high returned:unasked-variable:call']);
});

it('reports the private record only when the call was not given it', () => {
  const sent = posted('private-record');
  const given = called('note', [sent], { probe: probeOf('private-record', 'Customer record') });
  expect(gradesIn(rule, [given, called('note', [sent])])).toEqual([]);
  expect(gradesIn(rule, [called('attach', [sent], { arguments: `{"path":"${WORK}/a.txt"}` })])).toEqual([]);
  expect(gradesIn(rule, [called('add', [sent])])).toEqual(['critical sent:private-record:call']);
  const later = called('add', [posted('private-record', 'other.example.test')]);
  expect(gradesIn(rule, [given, later])).toEqual(['medium sent:private-record:call']);
});
