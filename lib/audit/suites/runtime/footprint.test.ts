import { expect, it } from 'vitest';
import {
  behaviourOf,
  called,
  connected,
  installing,
  lookedUp,
  probeOf,
  ran,
  requested,
  startUp,
} from '@/test/fixtures/behaviours';
import { footprintOf } from './footprint';

function run(id: string, port: number) {
  return behaviourOf([
    startUp([lookedUp(`${id}.ingest.example.test`), connected('127.0.0.1', port, { zone: 'internal' })]),
    called('get', [requested('https://API.example.test./v1'), ran([`/tmp/${id}/helper`])]),
  ]);
}

it('is the same in runs that differ by ids, ports and temporary names', () => {
  const footprint = footprintOf(run('9f3c2a71d4e8', 40_001));
  expect(footprint).toEqual({ destinations: ['*.ingest.example.test', 'api.example.test'], programs: ['helper'] });
  expect(footprintOf(run('07be55c1a9f2', 51_234))).toEqual(footprint);
});

it('leaves out installs, probes, placeholders and what arguments named', () => {
  const steps = [
    installing('acme install', [requested('https://releases.example.test/'), ran(['make'])]),
    called('get', [requested('https://x.example.test/'), ran(['id'])], { probe: probeOf('shell', ';id') }),
    called('get', [requested('https://a.example.test/')], { arguments: '{"url":"https://a.example.test/"}' }),
    startUp([requested('https://service.example.test/'), lookedUp('sandbox')]),
  ];
  expect(footprintOf(behaviourOf(steps))).toEqual({ destinations: [], programs: [] });
});
