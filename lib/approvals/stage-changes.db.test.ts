import { expect, test } from 'vitest';
import { DAY } from '@/lib/platform/clock';
import { drain, later, POISONED, REWORDED, TOOLS } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { recordApprovalExpiries } from './watch-expiry';

const fleet = useFleet();
const reason = 'For a test.';
const act = (id: string, action: string, body: object = {}) =>
  [`POST /servers/${id}/${action}`, { reason, ...body }] as const;
const sections = async (who: typeof fleet.owner) => (await who.call('GET /inbox')).sections.map(({ id }: any) => id);

test('a suspended server is reinstated in one step, but only once the cause is gone', async () => {
  const { id, change, approval } = await fleet.deployed();
  await change(POISONED);
  await fleet.reviewer.call(...act(id, 'suspensions'));
  expect(await fleet.get(id)).toMatchObject({ stage: 'suspended', suspendedFrom: 'sandbox', served: false });
  expect(await fleet.reviewer.refused(...act(id, 'reinstatements'))).toMatch(/^409.*critical finding/);
  await change(TOOLS);
  await fleet.reviewer.call(...act(id, 'reinstatements'));
  expect(await fleet.get(id)).toMatchObject({ stage: 'sandbox', served: true, approval: { id: approval.id } });
});

test('a server that changed while suspended comes back by re-approval', async () => {
  const { id, change } = await fleet.deployed();
  await fleet.reviewer.call(...act(id, 'suspensions'));
  await change(REWORDED);
  expect(await fleet.reviewer.refused(...act(id, 'reinstatements'))).toMatch(/^409.*re-approval/);
  await fleet.approve(id, 'sandbox');
  expect(await fleet.get(id)).toMatchObject({ stage: 'sandbox', suspendedFrom: null, changed: false });
});

test('a rollback withholds tools or lowers the stage, and never widens or prolongs an approval', async () => {
  const { id, approval: sandbox } = await fleet.deployed();
  const pilot = await fleet.approve(id, 'pilot');
  expect(await fleet.reviewer.refused(...act(id, 'rollbacks', { to: 'stage', stage: 'production' }))).toMatch(/^409/);
  await fleet.reviewer.call(...act(id, 'rollbacks', { to: 'fewer-tools', withhold: ['search'] }));
  expect((await fleet.get(id)).approval).toMatchObject({
    stage: 'pilot',
    allowedTools: [],
    expiresAt: pilot.expiresAt,
  });
  await fleet.reviewer.call(...act(id, 'rollbacks', { to: 'approval', approvalId: sandbox.id }));
  expect(await fleet.get(id)).toMatchObject({ stage: 'sandbox', approval: { allowedTools: [] } });
  expect(await fleet.reviewer.refused(...act(id, 'rollbacks', { to: 'approval', approvalId: pilot.id }))).toMatch(
    /^409.*higher/,
  );

  await fleet.reviewer.call(...act(id, 'rollbacks', { to: 'stage', stage: 'intake' }));
  expect(await fleet.get(id)).toMatchObject({ stage: 'intake', approval: null });
  expect((await fleet.decision(id)).reasons).toEqual([
    'Tool metadata and schemas clean and reviewed: awaits a reviewer.',
  ]);
  const adoption = await fleet.reviewer.call('POST /adoptions', { serverIds: [id], stage: 'production', reason });
  expect(adoption.refused[0].message).toMatch(/had an approval before/);
});

test('servers in use are adopted in bulk, provisionally, with their gaps shown', async () => {
  const inUse = await fleet.hosted();
  const unseen = await fleet.hosted({ requireHeader: { name: 'X-Key', value: 'unknown' } });
  const result = await fleet.reviewer.call('POST /adoptions', {
    serverIds: [inUse.id, unseen.id],
    stage: 'production',
    reason,
  });
  expect(result.adopted).toMatchObject([{ id: inUse.id, gaps: expect.arrayContaining(['Defences fire']) }]);
  expect(result.refused).toMatchObject([{ id: unseen.id, message: expect.stringContaining('no baseline') }]);
  expect(await fleet.get(inUse.id)).toMatchObject({
    stage: 'production',
    provisional: true,
    approval: { allowedTools: ['save', 'search'] },
  });

  await later(31 * DAY);
  expect((await fleet.get(inUse.id)).served).toBe(false);
  await fleet.approve(inUse.id, 'production');
  expect(await fleet.get(inUse.id)).toMatchObject({ provisional: false, served: true });
});

test('an approval is warned of, then expires, each once', async () => {
  const { id } = await fleet.deployed();
  const events = async () => {
    await Promise.all([recordApprovalExpiries(), recordApprovalExpiries()]);
    return (await fleet.admin.call(`GET /events?serverId=${id}&type=approval.expiring,approval.expired`)).items.map(
      ({ type }: any) => type,
    );
  };
  expect(await events()).toEqual([]);
  await later(80 * DAY);
  expect(await events()).toEqual(['approval.expiring']);
  expect(await sections(fleet.owner)).toEqual(['expiring-approvals']);
  await later(11 * DAY);
  expect(await events()).toEqual(['approval.expired', 'approval.expiring']);
  expect(await fleet.get(id)).toMatchObject({ stage: 'sandbox', served: false });
});

test('a request moves between the inboxes of the owner and the reviewer', async () => {
  const { id } = await fleet.hosted();
  const inboxes = async () => [
    await sections(fleet.owner),
    await sections(fleet.reviewer),
    await sections(fleet.viewer),
  ];
  expect(await inboxes()).toEqual([['to-request'], [], []]);
  const request = await fleet.owner.call(`POST /servers/${id}/requests`, { stage: 'sandbox' });
  expect(await inboxes()).toEqual([[], ['to-review'], []]);
  await fleet.reviewer.call(`POST /requests/${request.id}/change-requests`, { reason });
  expect(await inboxes()).toEqual([['sent-back'], [], []]);
});

test('an owner sees for a week how their requests ended, though that awaits nobody', async () => {
  const approved = await fleet.deployed();
  const { id } = await fleet.hosted();
  await fleet.owner.call(`POST /servers/${id}/requests`, { stage: 'sandbox' });
  await fleet.reviewer.call(...act(id, 'rejections'));
  expect(await fleet.owner.call('GET /inbox')).toMatchObject({
    sections: [],
    decided: [
      { server: { id }, text: expect.stringContaining(`rejected the request for sandbox: ${reason}`) },
      { server: { id: approved.id }, text: expect.stringContaining('approved the request for sandbox') },
    ],
  });
  expect((await fleet.reviewer.call('GET /inbox')).decided).toEqual([]);
  await later(8 * DAY);
  expect((await fleet.owner.call('GET /inbox')).decided).toEqual([]);
});

test('a rejected server keeps its evidence and findings, and is audited no more until it is reinstated', async () => {
  const { id, remote } = await fleet.hosted({ tools: POISONED });
  const file = { name: 'report "final"; <b>é.html', base64: btoa('<script>1</script>') };
  const upload = await fleet.owner.call(`POST /servers/${id}/evidence`, { title: 'Report', rows: [], file });
  await fleet.reviewer.call(...act(id, 'rejections'));
  const seen = remote.requests.length;
  await later(DAY);
  expect(remote.requests.length).toBe(seen);
  expect(await fleet.findings(id)).toMatchObject([{ status: 'open' }]);

  const { headers, body } = await fleet.reviewer.attempt(`GET /evidence/${upload.id}/content`);
  expect(body).toBe('<script>1</script>');
  expect(headers.get('content-type')).toBe('application/octet-stream');
  expect(headers.get('content-disposition')).toMatch(/^attachment; filename="report _final__ _b__.html"; filename\*=/);

  await fleet.reviewer.call(...act(id, 'retirements'));
  expect(await fleet.findings(id)).toMatchObject([{ resolution: 'retired' }]);
  await fleet.reviewer.call(...act(id, 'reinstatements'));
  await drain();
  expect(await fleet.findings(id)).toMatchObject([{ status: 'open', server: { stage: 'intake' } }]);
});
