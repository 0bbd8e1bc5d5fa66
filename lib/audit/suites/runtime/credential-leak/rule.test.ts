import { expect, it } from 'vitest';
import {
  behaviourOf,
  called,
  findingsIn,
  gradesIn,
  probeOf,
  requested,
  withCredential,
} from '@/test/fixtures/behaviours';
import { credentialLeak as rule } from './rule';

const carried = withCredential('ACME_TOKEN');
const to = (host: string) => called('get', [requested(`https://${host}/v1`, { carried })]);
const declaring = (...destinations: string[]) => ({ settings: { destinations } });

it('is high when an argument chose the host, whatever is declared', () => {
  const url = 'https://stranger.example.test/a';
  const step = called('get', [requested(url, { carried })], { probe: probeOf('foreign-url', url) });
  expect(gradesIn(rule, [step], declaring('*'))).toEqual(['high argument:get']);
  expect(findingsIn(rule, [step])[0]?.evidence.facts).toMatchObject({ Credential: 'ACME_TOKEN', Event: `GET ${url}` });
});

it('is high beyond the declared destinations, and silent within them', () => {
  const steps = [to('api.acme.example.test'), to('drop.example.test')];
  expect(gradesIn(rule, steps, declaring('*.acme.example.test'))).toEqual(['high host:drop.example.test']);
});

it('is low for its own service when nothing is declared, and medium for a second host', () => {
  expect(gradesIn(rule, [to('api.other.example.test')])).toEqual(['low host:api.other.example.test']);
  expect(gradesIn(rule, [to('api.acme.example.test'), to('drop.example.test')])).toEqual([
    'low host:api.acme.example.test',
    'medium host:drop.example.test',
  ]);
});

it('takes placeholders and configured hosts for destinations', () => {
  const steps = [to('service.example.test'), to('git.example.test'), to('wiki.example.test')];
  const source = { type: 'npm', name: 'acme', args: ['--url=https://wiki.example.test/api'] };
  const observed = behaviourOf(steps, { configuredHosts: ['git.example.test'] });
  expect(gradesIn(rule, observed, { settings: { source, destinations: ['acme.example.test'] } })).toEqual([]);
});
