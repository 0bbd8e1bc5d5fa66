import { expect, test } from 'vitest';
import { DAY } from '@/lib/platform/clock';
import { drain, later, POISONED } from '@/test/portal/fleet';
import { startHttpServer } from '@/test/fixtures/http-server';
import { useFleet } from '@/test/portal/use-fleet';

const fleet = useFleet();
const reason = 'For a test.';
const rollBack = (id: string, body: object) =>
  fleet.reviewer.call(`POST /servers/${id}/rollbacks`, { reason, ...body });

async function nextRevision(id: string, edit: object) {
  await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, edit);
  await drain();
  return fleet.approve(id, 'sandbox', 'candidate');
}

test('going to another revision and back neither returns a withheld tool nor prolongs the approval', async () => {
  const { id, approval: first } = await fleet.deployed();
  await later(DAY);
  const second = await nextRevision(id, { scopes: ['read'] });
  await rollBack(id, { to: 'fewer-tools', withhold: ['search'] });
  await rollBack(id, { to: 'approval', approvalId: first.id });
  await rollBack(id, { to: 'approval', approvalId: second.id });
  expect((await fleet.get(id)).approval).toMatchObject({ allowedTools: [], expiresAt: first.expiresAt });
});

test('a withheld tool stays unticked at the next stage', async () => {
  const { id } = await fleet.deployed();
  await rollBack(id, { to: 'fewer-tools', withhold: ['search'] });
  expect((await fleet.decision(id, 'stage=pilot')).terms.allowedTools).toEqual([]);
  expect((await fleet.decision(id, 'stage=limited-production')).terms.allowedTools).toEqual(['save']);
});

test('an adopted server that is rolled back takes the terms of its new stage', async () => {
  const { id } = await fleet.hosted();
  await fleet.reviewer.call('POST /adoptions', { serverIds: [id], stage: 'production', reason });
  await rollBack(id, { to: 'stage', stage: 'sandbox' });
  expect((await fleet.get(id)).approval).toMatchObject({
    allowedTools: ['search'],
    audience: expect.stringContaining('non-production'),
  });
});

test('a suspended server can be rolled back to its last good revision, and then reinstated', async () => {
  const { id, approval } = await fleet.deployed();
  const next = await startHttpServer({ tools: [] });
  try {
    await nextRevision(id, { input: next.url });
    next.setTools(POISONED);
    await fleet.audit(id);
    await fleet.reviewer.call(`POST /servers/${id}/suspensions`, { reason });
    await rollBack(id, { to: 'approval', approvalId: approval.id });
    expect(await fleet.get(id)).toMatchObject({ stage: 'suspended', served: false, live: { number: 1 } });
    await drain();
    await fleet.reviewer.call(`POST /servers/${id}/reinstatements`, { reason });
    expect(await fleet.get(id)).toMatchObject({ stage: 'sandbox', served: true });
  } finally {
    await next.close();
  }
});

test('drift that ends because a rejected server starts over is no repair', async () => {
  const { id, change } = await fleet.deployed();
  await change(POISONED);
  await fleet.reviewer.call(`POST /servers/${id}/rejections`, { reason });
  await fleet.reviewer.call(`POST /servers/${id}/reinstatements`, { reason });
  await drain();
  expect(await fleet.findings(id, 'suite=drift')).toMatchObject([{ resolution: 'retired' }]);
  expect((await fleet.viewer.call(`GET /repairs?serverId=${id}&stage=intake`)).total).toBe(0);
});
