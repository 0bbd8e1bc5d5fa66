import { describe, expect, onTestFinished, test } from 'vitest';
import { DAY } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { DEFAULT_POLICY } from '@/lib/policy/schemas';
import { startHttpServer } from '@/test/fixtures/http-server';
import { toolNamed } from '@/test/fixtures/snapshots';
import { person, type Caller } from '@/test/portal/caller';
import { drain, inDays, later, POISONED, REWORDED, rowOf, TOOLS } from '@/test/portal/fleet';
import { FULL_RECORD } from '@/test/portal/full-record';
import { useFleet } from '@/test/portal/use-fleet';

const fleet = useFleet();
const approvals = (table: any) => `POST /requests/${table.request.id}/approvals`;
const approveAs = (who: Caller, table: any, terms = {}) =>
  who.attempt(approvals(table), { basis: table.basis, ...terms });

async function publish(changes: object) {
  const send = async (policy: object) => {
    const { version } = await fleet.admin.call('GET /policies/current');
    await fleet.admin.call('POST /policies', { policy, note: 'For a test.', basedOn: version });
  };
  await send({ ...DEFAULT_POLICY, ...changes });
  onTestFinished(() => send(DEFAULT_POLICY));
}

describe('races', () => {
  test('of two reviewers who approve at once, one wins and the other is told', async () => {
    const { id } = await fleet.hosted();
    const table = await fleet.prepare(id, 'sandbox');
    const replies = await Promise.all([fleet.reviewer, fleet.second, fleet.admin].map((who) => approveAs(who, table)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    expect(replies.find(({ status }) => status === 409)!.body.error.message).toMatch(/has been approved by/);
    expect(await db().approval.count({ where: { serverId: id } })).toBe(1);
  });

  test('an approval that races a rejection leaves exactly one of them', async () => {
    const { id } = await fleet.hosted();
    const table = await fleet.prepare(id, 'sandbox');
    const [approved, rejected] = await Promise.all([
      approveAs(fleet.reviewer, table),
      fleet.second.attempt(`POST /requests/${table.request.id}/rejections`, { reason: 'No.' }),
    ]);
    expect([approved.status, rejected.status, (await fleet.get(id)).stage]).toBeOneOf([
      [200, 409, 'sandbox'],
      [409, 204, 'rejected'],
    ]);
  });

  test.each([
    ['its tools change', (server: any) => server.change(REWORDED)],
    ['its record is edited', ({ id }: any) => fleet.owner.call(`PATCH /servers/${id}`, { deployedBy: 'Someone else' })],
    [
      'its settings are edited',
      ({ id }: any) => fleet.owner.call(`PATCH /servers/${id}/revisions/live`, { scopes: ['admin'] }),
    ],
    ['the policy changes', () => publish({ approvalDays: 30 })],
  ])('what a reviewer read cannot be approved or signed off once %s', async (_, change) => {
    const server = await fleet.hosted();
    const table = await fleet.prepare(server.id, 'sandbox');
    await change(server);
    await drain();
    expect(await fleet.reviewer.refused(approvals(table), { basis: table.basis })).toMatch(
      /^409.*changed while you were reading/,
    );
    const signOff = { row: 'metadata', stage: 'sandbox', basis: table.basis };
    expect(await fleet.reviewer.refused(`POST /servers/${server.id}/sign-offs`, signOff)).toMatch(/^409/);
    expect((await fleet.get(server.id)).stage).toBe('intake');
  });

  test('an audit that finds nothing new does not void what a reviewer read', async () => {
    const { id } = await fleet.hosted();
    const table = await fleet.prepare(id, 'sandbox');
    await fleet.audit(id);
    expect((await approveAs(fleet.reviewer, table)).status).toBe(200);
  });

  test('a change that no audit has seen yet is not covered by the approval, and shows at once', async () => {
    const { id, remote } = await fleet.hosted();
    const table = await fleet.prepare(id, 'sandbox');
    remote.setTools(POISONED);
    expect((await approveAs(fleet.reviewer, table)).body.approval.snapshotDigest).toBe(table.snapshotDigest);
    await drain();
    expect(await fleet.decision(id)).toMatchObject({ verdict: 'roll-back' });
  });
});

describe('two approvers', () => {
  async function needingTwo() {
    await publish({ overrides: [{ kinds: ['hosted'], tiers: ['medium'], rows: {}, approvers: { sandbox: 2 } }] });
    const server = await fleet.hosted();
    const table = await fleet.prepare(server.id, 'sandbox');
    return { ...server, table };
  }

  test('one person cannot be both, and two at once make one approval', async () => {
    const { id, table } = await needingTwo();
    const twice = await Promise.all([approveAs(fleet.reviewer, table), approveAs(fleet.reviewer, table)]);
    expect(twice.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect((await fleet.get(id)).stage).toBe('intake');
    await Promise.all([approveAs(fleet.second, table), approveAs(fleet.admin, table)]);
    expect(await db().approval.count({ where: { serverId: id } })).toBe(1);
  });

  test('they must agree on the snapshot and on the tools', async () => {
    const { id, table, change } = await needingTwo();
    await approveAs(fleet.reviewer, table);
    expect((await approveAs(fleet.second, table, { allowedTools: ['save', 'search'] })).body.approval).toBeNull();
    await change(REWORDED);
    const changed = await fleet.prepare(id, 'sandbox');
    expect(changed.approvedSoFar).toEqual([]);
    expect((await approveAs(fleet.reviewer, changed)).body).toEqual({ approval: null, approversStillNeeded: 1 });
  });

  test('the approval of someone who has since lost the role does not count', async () => {
    const { table } = await needingTwo();
    const leaver = await person('reviewer');
    await approveAs(leaver, table);
    await fleet.admin.call(`PATCH /users/${leaver.id}`, { role: 'viewer' });
    expect((await approveAs(fleet.second, table)).body.approval).toBeNull();
  });
});

describe('independence', () => {
  test('nobody approves their own request, or a server that they once owned', async () => {
    const { id } = await fleet.hosted();
    await fleet.admin.call(`PATCH /servers/${id}`, { ownerId: fleet.second.id });
    await fleet.admin.call(`PATCH /servers/${id}`, { ownerId: fleet.owner.id });
    await fleet.admin.call(`POST /servers/${id}/requests`, { stage: 'sandbox' });
    const table = await fleet.prepare(id, 'sandbox');
    expect(await fleet.admin.refused(approvals(table), { basis: table.basis })).toMatch(
      /^403 This is your own request/,
    );
    expect(await fleet.second.refused(approvals(table), { basis: table.basis })).toMatch(/^403 You own or owned/);

    await fleet.admin.call('PATCH /settings', { teamOfOne: true });
    onTestFinished(() => fleet.admin.call('PATCH /settings', { teamOfOne: false }));
    expect((await approveAs(fleet.admin, table)).body.approval.teamOfOne).toBe(true);
  });
});

describe('the table', () => {
  test('an audit that could not log in holds promotion, and leaves the server where it is', async () => {
    const requireHeader = { name: 'Authorization', value: 'Bearer first-value' };
    const { id } = await fleet.deployed(
      { requireHeader },
      { credentials: { headers: { Authorization: requireHeader.value } } },
    );
    requireHeader.value = 'Bearer second-value';
    await fleet.audit(id);
    expect(await fleet.get(id)).toMatchObject({
      stage: 'sandbox',
      served: true,
      live: { lastRun: { problemCode: 'needs-credentials' } },
    });
    expect(await fleet.findings(id)).toEqual([]);
    expect((await fleet.prepare(id, 'pilot')).reasons).toEqual(['A complete, current audit: missing.']);

    await fleet.owner.call(`PUT /servers/${id}/revisions/live/credentials`, { location: 'headers', ...requireHeader });
    await drain();
    expect((await fleet.decision(id)).verdict).toBe('approve');
  });

  test('a new endpoint with the same tools does not inherit the approval, the sign-off or the credential', async () => {
    const { id } = await fleet.deployed({}, { credentials: { headers: { 'X-Key': 'for-the-first-origin' } } });
    const elsewhere = await startHttpServer({ tools: TOOLS });
    onTestFinished(() => elsewhere.close());
    await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, { input: elsewhere.url });
    await drain();
    const table = await fleet.decision(id, 'revision=candidate');
    expect(table).toMatchObject({ verdict: 'hold', harmless: false, changes: [{ area: 'endpoint' }] });
    expect(rowOf(table, 'metadata').status).toBe('stale');
    expect(elsewhere.requests.length).toBeGreaterThan(0);
    expect(JSON.stringify(elsewhere.requests)).not.toContain('for-the-first-origin');
  });

  test('a changed server goes before the reviewers by itself, and a new tool is not allowed by default', async () => {
    const { id, change } = await fleet.deployed();
    const extra = toolNamed('recent', 'Lists recent pages.', { annotations: { readOnlyHint: true } });
    await change([...TOOLS, extra]);
    expect((await fleet.get(id)).lastRequest).toMatchObject({ status: 'open', kind: 're-approval', requestedBy: null });
    expect(await fleet.owner.refused(`POST /servers/${id}/requests`, { stage: 'pilot' })).toMatch(/^409.*re-approval/);
    await change(TOOLS);
    expect((await fleet.get(id)).lastRequest.status).toBe('withdrawn');

    await change([...TOOLS, extra]);
    const { stageSince } = await fleet.get(id);
    expect((await fleet.approve(id, 'sandbox')).allowedTools).toEqual(['search']);
    expect((await fleet.get(id)).stageSince > stageSince).toBe(true);
    expect(await fleet.findings(id)).toMatchObject([{ rule: 'drift.catalogue', resolution: 're-approved' }]);
  });

  test('an exception meets a row until its date, and never a row that must be met', async () => {
    const { id } = await fleet.deployed();
    await fleet.owner.call(`PATCH /servers/${id}`, { rollbackSteps: '' });
    const { snapshotDigest } = await fleet.prepare(id, 'pilot');
    const exception = { snapshotDigest, ownerId: fleet.owner.id, reason: 'Being written.', expiresAt: inDays(3) };
    expect(await fleet.reviewer.refused(`POST /servers/${id}/exceptions`, { ...exception, row: 'blockers' })).toMatch(
      /^400/,
    );
    await fleet.reviewer.call(`POST /servers/${id}/exceptions`, { ...exception, row: 'rollback' });
    expect((await fleet.decision(id)).verdict).toBe('approve-with-exceptions');
    await later(4 * DAY);
    expect((await fleet.decision(id)).verdict).toBe('hold');
  });

  test('evidence counts only once accepted, and while fresh; answers edited after a sign-off void it', async () => {
    const { id } = await fleet.deployed();
    const status = async (row: string) => rowOf(await fleet.decision(id, 'stage=pilot'), row).status;
    const upload = await fleet.owner.call(`POST /servers/${id}/evidence`, {
      title: 'Test',
      statement: 'Done.',
      rows: ['dynamic-test'],
    });
    expect(await status('dynamic-test')).toBe('missing');
    await fleet.reviewer.call(`POST /evidence/${upload.id}/reviews`, { status: 'accepted' });
    expect((await fleet.prepare(id, 'pilot')).verdict).toBe('approve');

    const privilege = { ...FULL_RECORD.worksheet.privilege, secretStore: 'A text file' };
    await fleet.owner.call(`PATCH /servers/${id}`, { worksheet: { ...FULL_RECORD.worksheet, privilege } });
    expect(await status('least-privilege')).toBe('stale');
    await later(31 * DAY);
    expect(await status('dynamic-test')).toBe('stale');
  });

  test('a request that still lacks evidence after 30 days reads reject', async () => {
    const { id } = await fleet.deployed();
    await fleet.owner.call(`POST /servers/${id}/requests`, { stage: 'pilot' });
    await later(29 * DAY);
    expect((await fleet.decision(id)).verdict).toBe('hold');
    await later(2 * DAY);
    expect((await fleet.decision(id)).verdict).toBe('reject');
  });
});

test('nobody accepts evidence that they added, but for a team of one', async () => {
  const { id } = await fleet.hosted();
  const statement = { title: 'Test', statement: 'Checked.', rows: ['dynamic-test'] };
  const review = `POST /evidence/${(await fleet.reviewer.call(`POST /servers/${id}/evidence`, statement)).id}/reviews`;
  expect(await fleet.reviewer.refused(review, { status: 'accepted' })).toMatch(/^403 You added this evidence/);
  await fleet.reviewer.call(review, { status: 'declined', note: 'The wrong file.' });
  await fleet.second.call(review, { status: 'accepted' });
  await fleet.admin.call('PATCH /settings', { teamOfOne: true });
  onTestFinished(() => fleet.admin.call('PATCH /settings', { teamOfOne: false }));
  await fleet.reviewer.call(review, { status: 'accepted' });
});
