import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY } from '@/lib/platform/clock';
import { closedAfterTest } from '@/test/fixtures/collecting';
import { startMockRegistry } from '@/test/fixtures/images';
import { startNpmRegistry, type NpmRegistry } from '@/test/fixtures/npm-registry';
import { drain, later, POISONED, REWORDED, rowOf, TOOLS } from '@/test/portal/fleet';
import { FULL_RECORD } from '@/test/portal/full-record';
import { useFleet } from '@/test/portal/use-fleet';

const fleet = useFleet();
let registry: NpmRegistry;

beforeAll(async () => {
  registry = await startNpmRegistry();
  process.env.npm_config_registry = registry.url;
});
afterAll(() => registry.close());

async function climb(id: string) {
  expect(await fleet.approve(id, 'sandbox')).toMatchObject({ verdict: 'approve', allowedTools: ['search'] });
  expect(await fleet.owner.refused(`POST /servers/${id}/requests`, { stage: 'production' })).toMatch(
    /^409.*one at a time/,
  );
  const pilot = await fleet.approve(id, 'pilot');
  expect(rowOf(pilot, 'dynamic-test').detail).toMatch(/accepted evidence/i);

  for (const [stage, row, days] of [
    ['limited-production', 'pilot-record', 7],
    ['production', 'limited-record', 14],
  ] as const) {
    await later((days - 1) * DAY);
    const early = await fleet.prepare(id, stage);
    expect(early.verdict).toBe('hold');
    expect(rowOf(early, row).next).toEqual([{ action: 'wait', text: 'Wait 1 more day' }]);
    expect(
      await fleet.reviewer.refused(`POST /requests/${early.request.id}/approvals`, { basis: early.basis }),
    ).toMatch(/^409 The table says hold/);

    await later(DAY);
    const approval = await fleet.approve(id, stage);
    expect(approval).toMatchObject({
      stage,
      verdict: 'approve',
      policyVersion: 1,
      allowedTools: ['save', 'search'],
      teamOfOne: false,
    });
    expect(approval.approvers.map(({ name }: any) => name)).toEqual(['Reviewer', 'Second reviewer']);
  }
  expect(await fleet.get(id)).toMatchObject({ stage: 'production', served: true, changed: false });
}

test('a hosted server reaches production under the default policy', async () => {
  await climb((await fleet.hosted()).id);
});

test(
  'an npm server reaches production under the default policy, on the version that it was pinned to',
  { tags: ['slow'] },
  async () => {
    registry.publishServer({ name: 'wiki-mcp', version: '1.0.0', tools: TOOLS });
    const id = await fleet.add('npx -y wiki-mcp');
    registry.publishServer({ name: 'wiki-mcp', version: '2.0.0', tools: POISONED });
    await climb(id);
    const snapshot = await fleet.viewer.call(`GET /snapshots/${(await fleet.get(id)).live.snapshot.id}`);
    expect(snapshot.artifact.version).toBe('1.0.0');
  },
);

test('a server that Gatehouse cannot run reaches production on a saved catalogue', { tags: ['slow'] }, async () => {
  const { host } = await closedAfterTest(startMockRegistry());
  const id = await fleet.add(`oci:${host}/wiki:1.4`);
  expect((await fleet.get(id)).live.lastRun).toMatchObject({ status: 'incomplete', problemCode: 'install-failed' });
  const file = { name: 'tools.json', base64: btoa(JSON.stringify({ tools: TOOLS })) };
  await fleet.owner.call(`PUT /servers/${id}/revisions/live/catalogue`, { file });
  await drain();
  expect(rowOf(await fleet.decision(id), 'audit').detail).toContain('not live');
  await climb(id);
  expect(await fleet.owner.refused(`PUT /servers/${id}/revisions/live/catalogue`, { file })).toMatch(/^409.*candidate/);
});

test('a candidate is audited beside the live revision, goes live on approval, and can be rolled back', async () => {
  registry.publishServer({ name: 'notes-mcp', version: '1.0.0', tools: TOOLS });
  registry.publishServer({ name: 'notes-mcp', version: '1.1.0', tools: POISONED });
  registry.publishServer({ name: 'notes-mcp', version: '1.2.0', tools: REWORDED });
  const id = await fleet.add('npm:notes-mcp@1.0.0');
  const first = await fleet.approve(id, 'sandbox');
  const { stageSince } = await fleet.get(id);
  expect(await fleet.owner.refused(`PATCH /servers/${id}/revisions/live`, { scopes: ['all'] })).toMatch(
    /^409.*candidate/,
  );

  await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, { input: 'npm:notes-mcp@1.1.0' });
  await drain();
  expect((await fleet.decision(id, 'revision=candidate')).verdict).toBe('reject');
  expect(await fleet.findings(id, 'severity=critical,high,medium')).toEqual([]);
  expect((await fleet.viewer.call('GET /posture')).criticalOpen.value).toBe(0);

  await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, { input: 'npm:notes-mcp@1.2.0' });
  await drain();
  const table = await fleet.decision(id, 'revision=candidate');
  expect(table).toMatchObject({ stage: 'sandbox', kind: 're-approval', harmless: true, verdict: 'approve' });
  expect(table.changes.map(({ area }: any) => area).sort()).toEqual(['artifact', 'description', 'launch']);
  await fleet.approve(id, 'sandbox', 'candidate');
  expect(await fleet.get(id)).toMatchObject({
    target: 'npm:notes-mcp@1.2.0',
    candidate: null,
    changed: false,
    stageSince,
  });
  expect(await fleet.findings(id, 'status=open&suite=drift,poisoning')).toEqual([]);

  await fleet.reviewer.call(`POST /servers/${id}/rollbacks`, {
    to: 'approval',
    approvalId: first.id,
    reason: 'Too slow.',
  });
  expect((await fleet.get(id)).covered).toBe(false);
  await drain();
  expect(await fleet.get(id)).toMatchObject({
    target: 'npm:notes-mcp@1.0.0',
    changed: false,
    covered: true,
    approval: { kind: 'rollback', snapshotDigest: first.snapshotDigest, expiresAt: first.expiresAt },
  });
});

test(
  'test evidence for one version does not serve the next, however harmless the diff',
  { tags: ['slow'] },
  async () => {
    registry.publishServer({ name: 'maps-mcp', version: '1.0.0', tools: TOOLS });
    registry.publishServer({ name: 'maps-mcp', version: '1.0.1', tools: TOOLS });
    const id = await fleet.add('npm:maps-mcp@1.0.0');
    await fleet.approve(id, 'sandbox');
    await fleet.approve(id, 'pilot');
    await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, { input: 'npm:maps-mcp@1.0.1' });
    await fleet.owner.call(`PATCH /servers/${id}`, FULL_RECORD);
    await drain();
    const { rows } = await fleet.decision(id, 'revision=candidate');
    expect(rows.filter((row: any) => row.status !== 'met')).toMatchObject([
      { id: 'dynamic-test', detail: expect.stringContaining('is for another version') },
    ]);
  },
);
