import { expect, it } from 'vitest';
import { inputFor } from '@/test/fixtures/snapshots';
import { launchSettings } from './rule';

it('reports each exposed secret once, with no snapshot', () => {
  const secret = { location: 'env', name: 'TOKEN', kind: 'API key' } as const;
  const exposedSecrets = [secret, secret, { ...secret, location: 'url' as const }];
  expect(launchSettings.check({ ...inputFor(null), exposedSecrets })).toMatchObject([
    { subject: 'env:TOKEN', severity: 'high', message: expect.stringContaining('the variable TOKEN') },
    { subject: 'url:TOKEN', severity: 'high' },
  ]);
});

it('passes a variable that is only named', () => {
  const input = inputFor(null);
  expect(launchSettings.check({ ...input, settings: { ...input.settings, envNames: ['API_TOKEN'] } })).toEqual([]);
});
