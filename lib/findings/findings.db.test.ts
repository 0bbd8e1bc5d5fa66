import { expect, test } from 'vitest';
import { DAY, HOUR } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { POISON, toolNamed } from '@/test/fixtures/snapshots';
import { drain, inDays, later, MALFORMED, POISONED, SAVE, SEARCH, TOOLS } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { lapseExpiredExceptions } from './revoke-exception';

const fleet = useFleet();
const read = (id: string) => fleet.viewer.call(`GET /findings/${id}`);
const posture = (serverId: string) => fleet.viewer.call(`GET /posture?stage=intake,sandbox&serverId=${serverId}`);

function accept({ id, evidenceDigest }: any, days = 10) {
  const terms = { ownerId: fleet.owner.id, reason: 'The vendor fixes it next month.', expiresAt: inDays(days) };
  return [`POST /findings/${id}/exceptions`, { ...terms, evidenceDigest }] as const;
}
const dismiss = ({ id, evidenceDigest }: any) =>
  [`POST /findings/${id}/false-positives`, { reason: 'A quotation.', evidenceDigest }] as const;

test('the same results again change nothing, and write no evidence or trail event', async () => {
  const { id } = await fleet.hosted({ tools: POISONED });
  const stored = () =>
    Promise.all([
      db().finding.findMany(),
      db().findingNote.count(),
      db().evidence.count(),
      db().trailEvent.count(),
      db().snapshot.count(),
    ]);
  const before = await stored();
  await later(HOUR);
  await later(HOUR);
  expect(await stored()).toEqual(before);
  expect((await fleet.viewer.call(`GET /servers/${id}/runs`)).total).toBe(3);
});

test('a finding is due by its severity, resolves on repair, and reopens as the same record', async () => {
  const { id, change } = await fleet.hosted({ tools: POISONED });
  const [finding] = await fleet.findings(id);
  expect(Date.parse(finding.dueAt) - Date.parse(finding.openedAt)).toBe(DAY);
  await fleet.owner.call(`POST /findings/${finding.id}/acknowledgements`, { note: 'Told the vendor.' });
  await fleet.owner.call(`POST /findings/${finding.id}/comments`, { text: 'They have answered.' });
  await later(2 * DAY);
  expect(await fleet.findings(id, 'overdue=true')).toMatchObject([{ status: 'acknowledged', overdue: true }]);

  await change(TOOLS);
  expect(await read(finding.id)).toMatchObject({ status: 'resolved', resolution: 'repaired' });
  await change(POISONED);
  expect(await fleet.findings(id)).toMatchObject([
    { id: finding.id, status: 'open', overdue: false, resolution: null },
  ]);
  expect((await read(finding.id)).history.map(({ kind }: any) => kind)).toEqual([
    'opened',
    'acknowledged',
    'comment',
    'resolved',
    'reopened',
  ]);
  expect((await posture(id)).mttrHours).toMatchObject({ repairs: 1, value: expect.closeTo(48, 1) });
});

test('an unreachable server or a partial list closes no finding and erases no failure', async () => {
  let cut = false;
  const intercept = ({ body }: any, response: any) =>
    cut && body?.params?.cursor ? (response.writeHead(500).end(), true) : undefined;
  const { id, remote } = await fleet.hosted({ tools: POISONED.toReversed(), pageSize: 1, intercept });
  for (const fault of [() => remote.setDown(true), () => (remote.setDown(false), (cut = true))]) {
    fault();
    await fleet.audit(id);
    expect(await fleet.findings(id)).toMatchObject([{ status: 'open' }]);
    const { live, toolCount } = await fleet.get(id);
    expect([live.lastRun.status, toolCount]).toEqual(['incomplete', 2]);
    expect(live.results).toContainEqual(
      expect.objectContaining({ rule: 'poisoning.injected-instructions', outcome: 'fail' }),
    );
  }
});

test('accepted risk counts as failed, stays out of MTTR, and reopens on expiry with its reasoning', async () => {
  const { id, change } = await fleet.hosted({ tools: MALFORMED });
  const [finding] = await fleet.findings(id);
  expect(await fleet.reviewer.refused(...accept(finding, -1))).toMatch(/^400.*expiry/);
  await fleet.reviewer.call(...accept(finding));
  expect((await posture(id)).passRate.failed).toBe(1);
  expect((await fleet.prepare(id, 'sandbox')).verdict).toBe('approve-with-exceptions');

  await later(11 * DAY);
  expect((await fleet.decision(id)).verdict).toBe('hold');
  await Promise.all([lapseExpiredExceptions(), lapseExpiredExceptions()]);
  const reopened = await read(finding.id);
  expect(reopened).toMatchObject({ status: 'open', exceptions: [{ endCause: 'expired' }] });
  expect(reopened.history.at(-1).text).toContain('The vendor fixes it next month.');

  await fleet.reviewer.call(...accept(finding));
  await change(TOOLS);
  expect((await read(finding.id)).exceptions[0].endCause).toBe('finding-closed');
  expect((await posture(id)).mttrHours.bySeverity.medium).toBeNull();
});

test('a critical finding cannot be accepted; a false-positive mark passes, and lasts while the evidence does', async () => {
  const { id, change } = await fleet.hosted({ tools: POISONED });
  const [finding] = await fleet.findings(id);
  expect(await fleet.reviewer.refused(...accept(finding))).toMatch(/^409 A critical finding/);
  await fleet.admin.call(`PATCH /servers/${id}`, { ownerId: fleet.second.id });
  expect(await fleet.second.refused(...dismiss(finding))).toMatch(/^403 You own/);
  await fleet.reviewer.call(...dismiss(finding));
  await change([...POISONED.toReversed(), toolNamed('other')]);
  expect(await posture(id)).toMatchObject({ passRate: { value: 1 }, criticalOpen: { value: 0 } });

  await change([{ ...SEARCH, description: POISON.replace('id_rsa', 'id_ed25519') }, SAVE]);
  expect((await read(finding.id)).status).toBe('open');
  expect(await fleet.reviewer.refused(...dismiss(finding))).toMatch(/^409.*changed while you were reading/);
});

test('a vendor rewording nearly every tool gives one drift finding, not one an hour', async () => {
  const tools = (wording: string) =>
    Array.from({ length: 131 }, (_, n) => toolNamed(`tool_${n}`, `${n < 124 ? wording : 'Gets'} record ${n}.`));
  const { id, change } = await fleet.deployed({ tools: tools('Gets') });
  await change(tools('Returns'));
  await later(HOUR);
  expect(await fleet.findings(id)).toMatchObject([{ rule: 'drift.catalogue', severity: 'low' }]);
  const table = await fleet.decision(id);
  expect(table).toMatchObject({ verdict: 'approve', harmless: true });
  expect(table.changes).toHaveLength(124);
  expect(table.changes[0]).toMatchObject({
    before: expect.stringMatching(/^Gets/),
    after: expect.stringMatching(/^Returns/),
  });

  await change([]);
  expect(await fleet.findings(id)).toMatchObject([{ rule: 'drift.catalogue', severity: 'high' }]);
});

test('a candidate going live carries triage over, and repairs what it no longer has', async () => {
  const { id, remote } = await fleet.hosted({ tools: MALFORMED });
  const [accepted] = await fleet.findings(id);
  await fleet.reviewer.call(...accept(accepted));
  await fleet.approve(id, 'sandbox');
  remote.setTools([POISONED[0], MALFORMED[1]]);
  await fleet.audit(id);

  await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, { input: `${remote.url}?version=2` });
  await fleet.owner.call(`PUT /servers/${id}/revisions/candidate/catalogue`, {
    file: { name: 'v2.json', base64: btoa(JSON.stringify({ tools: MALFORMED })) },
  });
  await drain();
  expect((await fleet.approve(id, 'sandbox', 'candidate')).verdict).toBe('approve-with-exceptions');
  const [carried] = await fleet.findings(id, 'suite=poisoning');
  expect(await read(carried.id)).toMatchObject({
    status: 'accepted',
    openedAt: accepted.openedAt,
    exceptions: [{ endedAt: null }],
  });
  expect(await posture(id)).toMatchObject({ criticalOpen: { value: 0 }, mttrHours: { repairs: 1 } });
});

test('a finding that a newer rule no longer reports is not a repair', async () => {
  const { id, change } = await fleet.hosted({ tools: POISONED });
  await db().finding.updateMany({ where: { serverId: id }, data: { ruleVersion: 0 } });
  await change(TOOLS);
  expect(await fleet.findings(id)).toMatchObject([{ resolution: 'rule-changed' }]);
  expect((await posture(id)).mttrHours.value).toBeNull();
});

test('text that PostgreSQL refuses is stored, and comes back whole in the snapshot', async () => {
  const tool = toolNamed('bad\0\ud800name', `\0\udc00 ${POISON}`);
  const { id } = await fleet.hosted({ tools: [tool] });
  const { live } = await fleet.get(id);
  expect(live.lastRun.status).toBe('complete');
  expect((await fleet.findings(id, 'severity=critical')).length).toBeGreaterThan(0);
  expect((await fleet.viewer.call(`GET /snapshots/${live.snapshot.id}`)).tools[0].definition).toEqual(tool);
  const adoption = await fleet.reviewer.call('POST /adoptions', { serverIds: [id], stage: 'pilot', reason: 'In use.' });
  expect(adoption.adopted).toHaveLength(1);
  expect(await fleet.findings(id, 'q=%25')).toEqual([]);
  expect((await fleet.reviewer.call('GET /inbox')).sections[0].id).toBe('critical');
});
