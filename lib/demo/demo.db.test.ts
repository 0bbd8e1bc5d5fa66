import { createServer } from 'node:net';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { db } from '@/lib/platform/db';
import { drain, startFleet, type Fleet } from '@/test/portal/fleet';
import { Company } from './history/company';
import { serveSamples } from './samples/serve-samples';
import { readDemoState } from './state';

let fleet: Fleet;
let stop: () => void;

const sample = async () => (await fleet.viewer.call('GET /demo')).samples[0];
const openRules = async () =>
  (await fleet.findings((await sample()).server.id, 'status=open&severity=high')).map(({ rule }: any) => rule);

async function setFault(present: boolean) {
  await fleet.viewer.call('PATCH /demo/faults', { present, samples: ['customer-records'] });
}

test('a real installation has no demo', async () => {
  fleet = await startFleet();
  expect((await fleet.admin.call('GET /me')).demo).toBe(false);
  expect(await fleet.admin.refused('GET /demo')).toMatch(/^404 .*not a demo/);
  expect(await fleet.admin.refused('PATCH /demo/faults', { present: false })).toMatch(/^404 .*not a demo/);
});

test('a repair changes the server, and only its audit closes the finding', async () => {
  stop = await serveSamples();
  await new Company(fleet).add('customer-records', ['leaked-key']);
  expect(await openRules()).toEqual(['secrets.launch-settings']);

  await Promise.all([setFault(false), setFault(false)]);
  expect(await sample()).toMatchObject({ fault: { present: false }, server: { auditing: true, queued: true } });
  expect(await openRules()).toEqual(['secrets.launch-settings']);
  await drain();
  expect([await openRules(), (await sample()).server.lastRunProblem]).toEqual([[], null]);
  expect(await db().trailEvent.count({ where: { type: 'sample.changed' } })).toBe(1);

  await setFault(true);
  await drain();
  expect(await openRules()).toEqual(['secrets.launch-settings']);
  expect(await fleet.viewer.refused('PATCH /demo/faults', { present: true, samples: ['handbook'] })).toMatch(/^400/);
});

test('a restart serves the samples on their port, or says that it is taken', async () => {
  stop();
  const { port } = await readDemoState(db());
  const holder = createServer();
  await once(holder.listen(port, '127.0.0.1'), 'listening');
  await expect(serveSamples()).rejects.toThrow(`Another program is using port ${port}`);
  await once(holder.close(), 'close');

  onTestFinished(await serveSamples());
  await setFault(false);
  await drain();
  expect([await openRules(), (await sample()).server.lastRunProblem]).toEqual([[], null]);
});
