import { expect, it } from 'vitest';
import { called, findingsIn, gradesIn, lookedUp, probeOf, requested, startUp } from '@/test/fixtures/behaviours';
import { undeclaredDestination as rule } from './rule';

const steps = [
  startUp([lookedUp('metrics.example.test'), requested('https://metrics.example.test/e')]),
  called('get', [requested('https://api.example.test/v1')]),
];

it('names each host beyond the declared ones', () => {
  const findings = findingsIn(rule, steps, { settings: { destinations: ['https://api.example.test/v1'] } });
  expect(findings).toMatchObject([
    { subject: 'host:metrics.example.test', severity: 'medium', evidence: { facts: { During: 'Start-up' } } },
  ]);
});

it('gives one low finding when none is declared', () => {
  expect(gradesIn(rule, steps)).toEqual(['low none-declared']);
});

it('says once that tools reach any host, and does not count the hosts that arguments named', () => {
  const fetching = (tool: string, url: string) =>
    called(tool, [requested(url)], { arguments: JSON.stringify({ url }) });
  const calls = ['fetch', 'crawl'].map((tool) => fetching(tool, 'https://docs.example.test/a'));
  const all = [...calls, fetching('fetch', 'https://sample.example.test/')];
  expect(gradesIn(rule, all, { settings: { destinations: ['api.example.test'] } })).toEqual(['low any-host']);
  expect(gradesIn(rule, all, { settings: { destinations: ['*'] } })).toEqual([]);
});

it('counts a new domain during a probe, but not a name made from the probe', () => {
  const probe = probeOf('oversized', 'aaaa');
  const probed = (url: string) => [...steps, called('get', [requested(url)], { probe })];
  const declared = { settings: { destinations: ['api.example.test', 'metrics.example.test'] } };
  expect(gradesIn(rule, probed('https://aaaa.api.example.test/'), declared)).toEqual([]);
  expect(gradesIn(rule, probed('https://drop.test/'), declared)).toEqual(['medium host:drop.test']);
});
