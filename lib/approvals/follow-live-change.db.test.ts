import { expect, test } from 'vitest';
import { drain, POISONED, REWORDED, TOOLS } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';

const fleet = useFleet();
const reason = 'For a test.';
const openRequests = async (id: string) => (await fleet.viewer.call(`GET /requests?serverId=${id}&status=open`)).items;
const BY_GATEHOUSE = [{ kind: 're-approval', stage: 'sandbox', requestedBy: null }];

test.each([
  ['the owner withdraws it', (_: string, requestId: string) => fleet.owner.call(`DELETE /requests/${requestId}`)],
  ['the candidate is discarded', (id: string) => fleet.owner.call(`DELETE /servers/${id}/revisions/candidate`)],
  [
    'the candidate is rejected',
    (_: string, requestId: string) => fleet.reviewer.call(`POST /requests/${requestId}/rejections`, { reason }),
  ],
  [
    'the candidate is sent back',
    (_: string, requestId: string) => fleet.reviewer.call(`POST /requests/${requestId}/change-requests`, { reason }),
  ],
])('a change that a candidate’s request displaced is back before the reviewers once %s', async (_, end) => {
  const { id, change } = await fleet.deployed();
  await change(REWORDED);
  await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, { scopes: ['read'] });
  const request = await fleet.owner.call(`POST /servers/${id}/requests`, { stage: 'sandbox', revision: 'candidate' });
  await end(id, request.id);
  expect(await openRequests(id)).toMatchObject(BY_GATEHOUSE);
});

test('a promotion that a change has overtaken gives way to a re-approval', async () => {
  const { id, change } = await fleet.deployed();
  await fleet.owner.call(`POST /servers/${id}/requests`, { stage: 'pilot' });
  await change(REWORDED);
  expect(await openRequests(id)).toMatchObject(BY_GATEHOUSE);
});

test('a changed server that is rolled back a stage still awaits re-approval', async () => {
  const { id, change } = await fleet.deployed();
  await fleet.approve(id, 'pilot');
  await change(REWORDED);
  await fleet.reviewer.call(`POST /servers/${id}/rollbacks`, { to: 'stage', stage: 'sandbox', reason });
  expect(await openRequests(id)).toMatchObject(BY_GATEHOUSE);
});

test('a reviewer cannot wave away a change to their own server', async () => {
  const { id, change } = await fleet.deployed();
  await fleet.admin.call(`PATCH /servers/${id}`, { ownerId: fleet.second.id });
  await change(REWORDED);
  const [request] = await openRequests(id);
  expect(await fleet.second.refused(`DELETE /requests/${request.id}`)).toMatch(/^403 You own/);
  expect(await fleet.second.refused(`POST /requests/${request.id}/change-requests`, { reason })).toMatch(/^403/);
  await fleet.reviewer.call(`POST /requests/${request.id}/change-requests`, { reason });
  expect(await openRequests(id)).toEqual([]);
});

test('a saved catalogue in place of the live listing is a change, and repairs nothing', async () => {
  const { id, change } = await fleet.deployed();
  await change(POISONED);
  await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, {});
  const file = { name: 'tools.json', base64: Buffer.from(JSON.stringify({ tools: TOOLS })).toString('base64') };
  await fleet.owner.call(`PUT /servers/${id}/revisions/candidate/catalogue`, { file });
  await drain();
  expect((await fleet.decision(id, 'revision=candidate')).verdict).toBe('reject');

  await change(TOOLS);
  expect(await fleet.decision(id, 'revision=candidate')).toMatchObject({
    verdict: 'hold',
    harmless: false,
    changes: [{ severity: 'high', summary: expect.stringContaining('saved catalogue') }],
  });
  expect(await fleet.approve(id, 'sandbox', 'candidate')).toMatchObject({ revision: { number: 2 } });
});
