import { rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { answer } from '@/lib/api/answer';
import { DEMO_FILE } from '@/lib/demo/marker';
import { storeSnapshot } from '@/lib/inventory/snapshots';
import { rotateKey } from '@/lib/keys/rotate-key';
import { after, DAY, moveClock, now } from '@/lib/platform/clock';
import { dataPath } from '@/lib/platform/data-file';
import { db } from '@/lib/platform/db';
import { readMigrations } from '@/lib/platform/migrate';
import { parsePublicKey } from '@/lib/platform/signature';
import { recordToday } from '@/lib/posture/history';
import { dayOf } from '@/lib/posture/scope';
import { byKind, RETAINED } from '@/lib/retention/kinds';
import { sweepRetention } from '@/lib/retention/sweep';
import { signCheckpoint } from '@/lib/trail/sign-checkpoint';
import { GATEHOUSE } from '@/lib/trail/work';
import { POISON, snapshotWith, toolNamed } from '@/test/fixtures/snapshots';
import { person, type Caller } from '@/test/portal/caller';
import { drain, inDays, later, MALFORMED, POISONED, REWORDED, TOOLS } from '@/test/portal/fleet';
import { unzip } from '@/test/portal/packs';
import { useFleet } from '@/test/portal/use-fleet';
import { findDecision } from './find-decision';
import { gatherEvidence } from './gather-evidence';
import { gatherTrail } from './gather-trail';
import { verifyPack } from './verify/verify-pack';

const fleet = useFleet();
const reason = 'Not for us.';
const publicKey = async () => parsePublicKey(await fleet.viewer.call('GET /signing-key'), 'It');
const rejectionsOf = async (id: string, caller = fleet.reviewer) =>
  (await caller.call(`GET /servers/${id}/rejections`)).items;

/** Downloads a pack, which must verify. */
async function packOf(id: string, caller: Caller = fleet.reviewer) {
  const response = await answer(new Request(`http://127.0.0.1:3000/api/v1/decisions/${id}/pack`), async () => caller);
  expect(response.headers.get('content-disposition')).toMatch(/^attachment; filename="decision-[\w.-]+\.zip"/);
  const [key, file] = [await publicKey(), dataPath('pack.zip')];
  writeFileSync(file, Buffer.from(await response.arrayBuffer()));
  expect((await verifyPack(file, key)).problems).toEqual([]);
  const files = await unzip(file);
  const text = (path: string) => String(files.get(path) ?? null);
  const json = (name: string) => JSON.parse(text(`${name}.json`));
  const caveats = json('decision').caveats.map(({ part, kind }: any) => `${part} ${kind}`);
  return { file, text, json, caveats, everything: [...files.values()].join() };
}

/** Leaves the database as the version before packs wrote it, then upgrades it. */
async function asBeforePacks() {
  await db().decisionState.deleteMany();
  await db().rejection.deleteMany();
  const { sql } = readMigrations().find(({ name }) => name.endsWith('decision_packs'))!;
  await db().$executeRawUnsafe(sql.slice(sql.indexOf('-- Earlier rejections')));
}

test('an approval’s pack stays as things stood, and holds only what each role may read', async () => {
  const { id, change } = await fleet.hosted({ tools: MALFORMED });
  const [finding] = await fleet.findings(id);
  const terms = { ownerId: fleet.owner.id, reason, expiresAt: inDays(9), evidenceDigest: finding.evidenceDigest };
  await fleet.reviewer.call(`POST /findings/${finding.id}/exceptions`, terms);
  const file = { name: '../Pen test.txt', base64: btoa('For few eyes.') };
  const upload = await fleet.owner.call(`POST /servers/${id}/evidence`, { title: 'Pen test', file, rows: [] });
  const approval = await fleet.approve(id, 'sandbox');
  await fleet.reviewer.call(`POST /evidence/${upload.id}/reviews`, { status: 'declined' });
  await change(POISONED);

  const expectAsItStood = ({ json, text, everything }: Awaited<ReturnType<typeof packOf>>) => {
    expect(json('decision')).toMatchObject({ decidedBy: [{ name: 'Reviewer' }], request: { by: 'Owner' } });
    expect(json('snapshot')).toMatchObject({ digest: approval.snapshotDigest, catalogue: { tools: MALFORMED } });
    expect(json('table').rows).toEqual(approval.rows);
    expect(json('results').findings).toMatchObject([{ id: finding.id, status: 'accepted' }]);
    expect(json('results').checks.filter(({ outcome }: any) => outcome === 'fail')).toHaveLength(1);
    expect(json('exceptions')).toMatchObject([{ reason, endedAt: null }]);
    expect(json('evidence')).toMatchObject([{ title: 'Pen test', status: 'pending' }, { kind: 'run' }]);
    expect(text('evidence/01-Pen-test.txt')).toBe('For few eyes.');
    expect(json('trail').at(-1)).toMatchObject({ type: 'approval.granted', payload: { approvalId: approval.id } });
    expect(new Set(json('trail').map(({ serverId }: any) => serverId))).toEqual(new Set([id]));
    expect(everything).not.toContain(POISON);
  };
  const pack = await packOf(approval.id);
  expectAsItStood(pack);
  expect(pack.caveats).toEqual([]);
  const [exported] = (await fleet.admin.call(`GET /events?serverId=${id}&type=decision.exported`)).items;
  expect(exported).toMatchObject({ actorName: 'Reviewer', payload: { evidenceIds: [upload.id, expect.any(String)] } });

  expect((await packOf(approval.id, fleet.owner)).caveats).toEqual(['trail withheld']);
  for (const caller of [fleet.viewer, await person('owner')]) {
    const { caveats, everything } = await packOf(approval.id, caller);
    expect(caveats).toEqual(['evidence withheld', 'trail withheld']);
    expect(everything).not.toMatch(/few eyes|Pen test|approval\.granted/);
  }
  const token = { ...fleet.admin, token: { name: 'CI', scopes: ['read' as const] } };
  expect((await packOf(approval.id, token)).caveats).toEqual(['evidence withheld']);

  await asBeforePacks();
  const older = await packOf(approval.id);
  expectAsItStood(older);
  expect(older.caveats).toEqual(['server export-time', 'results reconstructed', 'evidence reconstructed']);
});

test('adoptions, re-approvals and roll-backs have packs, whose reports keep a server’s text as text', async () => {
  const { id, change } = await fleet.hosted();
  await fleet.reviewer.call('POST /adoptions', { serverIds: [id], stage: 'sandbox', reason: '<script>1</script>' });
  await drain();
  await change([...REWORDED, toolNamed('<img>', 'Looks <b>up</b>.')]);
  await fleet.approve(id, 'sandbox');
  await fleet.reviewer.call(`POST /servers/${id}/rollbacks`, { to: 'fewer-tools', withhold: ['search'], reason });

  const reports: string[] = [];
  for (const approval of (await fleet.viewer.call(`GET /servers/${id}/approvals`)).items) {
    reports.unshift((await packOf(approval.id)).text('report.html'));
  }
  expect(reports).toEqual([
    expect.stringMatching(/Adopted into sandbox[^]*provisional/),
    expect.stringMatching(/Re-approved for sandbox[^]*Changes since/),
    expect.stringMatching(/Rolled back[^]*computes no table/),
  ]);
  expect(reports.join()).not.toMatch(/<(script|img|b)\b/);
  expect(reports.join()).not.toContain('Sample');

  writeFileSync(dataPath(DEMO_FILE), '');
  onTestFinished(() => rmSync(dataPath(DEMO_FILE)));
  const sample = await packOf((await fleet.get(id)).approval.id);
  expect(sample.json('decision').sampleData).toBe(true);
  expect(sample.text('report.html')).toMatch(/<title>Sample: [^]*Sample data from the Gatehouse demo/);
  expect(await fleet.viewer.refused('GET /decisions/unknown/report')).toMatch(/^404/);
});

test('every kind of rejection has a pack, also one from before the upgrade', async () => {
  const { id, change } = await fleet.deployed();
  await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, { scopes: ['write'] });
  await drain();
  const rejectRequest = async (revision: string) => {
    const request = await fleet.owner.call(`POST /servers/${id}/requests`, { stage: 'sandbox', revision });
    await fleet.reviewer.call(`POST /requests/${request.id}/rejections`, { reason });
  };
  const reinstate = () => fleet.reviewer.call(`POST /servers/${id}/reinstatements`, { reason }).then(drain);
  await rejectRequest('candidate');
  await rejectRequest('live');
  await reinstate();
  await change(POISONED);
  await fleet.second.call(`POST /servers/${id}/rejections`, { reason: 'For the trail only.' });
  await reinstate();
  await change(TOOLS);

  for (const isOld of [false, true]) {
    if (isOld) await asBeforePacks();
    const [direct, ofServer, ofCandidate, ...others] = await rejectionsOf(id);
    expect([ofServer, ofCandidate, ...others]).toMatchObject([
      { scope: 'server', reason },
      { scope: 'candidate', reason },
    ]);
    expect((await packOf(ofCandidate.id)).json('snapshot').settings.scopes).toEqual(['write']);
    const { json, caveats } = await packOf(direct.id);
    expect(json('decision')).toMatchObject({ decidedBy: [{ name: 'Second reviewer' }], note: 'For the trail only.' });
    expect(json('snapshot').catalogue.tools).toEqual(POISONED);
    expect(json('results').findings).toContainEqual(expect.objectContaining({ severity: 'critical', status: 'open' }));
    expect(json('trail').at(-1).type).toBe('server.rejected');
    expect([json('table')?.verdict, caveats.includes('table not-recorded')]).toEqual(
      isOld ? [undefined, true] : ['reject', false],
    );
    expect((await packOf(direct.id, fleet.viewer)).everything).not.toMatch(/Second reviewer|trail only/);
    expect((await rejectionsOf(id, fleet.viewer))[0]).toMatchObject({ decidedByName: null, reason: null });
  }
});

test('a lockfile is read like evidence, and a long trail keeps its end', async () => {
  const { id } = await fleet.owner.call('POST /servers', { input: 'npm:notes@1.0.0' });
  const artifact = { type: 'npm' as const, name: 'notes', version: '1.0.0', hash: 'sha512-a', lockfile: 'Locked tree' };
  const snapshotId = await storeSnapshot(db(), id, snapshotWith({ artifact }));
  await db().revision.updateMany({ where: { serverId: id }, data: { snapshotId } });
  // So that its queued audit fetches nothing.
  await fleet.admin.call(`POST /servers/${id}/retirements`, { reason });
  await fleet.reviewer.call(`POST /servers/${id}/rejections`, { reason });
  const [rejection] = await rejectionsOf(id);

  expect((await packOf(rejection.id, fleet.owner)).json('snapshot')).toMatchObject({ artifact, withheldParts: [] });
  const { json, everything } = await packOf(rejection.id, fleet.viewer);
  expect(json('snapshot').withheldParts).toEqual(['artifact']);
  expect(everything).not.toContain(artifact.lockfile);

  expect(await gatherTrail(await findDecision(fleet.reviewer, rejection.id), 2)).toMatchObject({
    trail: [{}, { type: 'server.rejected' }],
    caveats: [{ kind: 'shortened' }],
  });
});

test.each([
  ['size', 3, 40 * 1024 ** 2],
  ['number', 1001, 1],
])('past the %s of evidence that a pack holds, what the table cites comes first', async (_, length, size) => {
  const heads = Array.from({ length }, (_, index) => ({ id: String(index), filename: 'report.txt', size }));
  const table = { rows: [{ links: [heads.at(-1)] }] };
  const { evidence, caveats } = await gatherEvidence({ evidence: heads, table } as never);
  expect(evidence[0]).toMatchObject({ ...heads.at(-1), cited: true, path: 'evidence/01-report.txt' });
  expect(evidence.filter(({ path }) => path === null)).toMatchObject([heads.at(-2)]);
  expect(caveats).toMatchObject([{ kind: 'shortened', text: expect.stringContaining('1 file is left out') }]);
});

test('the posture report agrees with the page today, and with the record for a past period', async () => {
  const day = (offset: number) => dayOf(after(now(), offset * DAY));
  const report = (query: string) => fleet.viewer.call(`GET /posture-report?${query}`);
  const poisoning = ({ byOwasp }: any) => byOwasp.find(({ id }: any) => id === 'MCP03:2025');
  moveClock(DAY);
  const empty = await report(`from=${day(0)}`);
  expect([empty.passRate.value, empty.coverage.value, poisoning(empty).openNow]).toEqual([null, null, null]);

  const { id, change } = await fleet.hosted({ tools: POISONED });
  await fleet.reviewer.call('POST /adoptions', { serverIds: [id], stage: 'pilot', reason });
  await drain();
  await recordToday();
  const poisoned = await report(`from=${day(0)}`);
  expect(poisoning(poisoned)).toMatchObject({ openNow: { critical: 1 }, serversNow: 1 });
  await later(2 * DAY);
  await change(TOOLS);

  const [page, current] = [await fleet.viewer.call('GET /posture?days=3'), await report(`from=${day(-2)}`)];
  const { passRate, criticalOpen, mttrHours, coverage, trend, stages } = current;
  const signals = { passRate, criticalOpen, mttrHours, coverage };
  expect(page).toMatchObject({ ...signals, trend, stages });
  expect(current).toMatchObject({
    byOwner: [{ owner: { name: 'Owner' }, ...signals }],
    byStage: [{ stage: 'pilot', ...signals }],
  });
  expect([mttrHours.repairs, poisoning(current).repairs]).not.toContain(0);

  expect(await report(`from=${day(-2)}&to=${day(-1)}`)).toMatchObject({
    ...{ asOf: day(-2), passRate: poisoned.passRate, byOwner: poisoned.byOwner },
    mttrHours: { value: null, repairs: 0 },
  });
  expect(await report('from=2020-01-01&to=2020-01-31')).toMatchObject({ asOf: null, passRate: { value: null } });
  for (const query of [`from=${day(1)}`, 'from=2020-01-01', 'to=2026-02-30']) {
    expect(await fleet.viewer.refused(`GET /posture-report?${query}`)).toMatch(/^400/);
  }
});

test('a pack outlasts key rotation, and says what retention erased', async () => {
  const { id, change } = await fleet.hosted({ tools: REWORDED });
  const rejectAndChange = async (tools: unknown[]) => {
    await fleet.reviewer.call(`POST /servers/${id}/rejections`, { reason });
    await fleet.reviewer.call(`POST /servers/${id}/reinstatements`, { reason });
    await change(tools);
  };
  await rejectAndChange(POISONED);
  await asBeforePacks();
  await rejectAndChange(TOOLS);
  const [rejection, older] = await rejectionsOf(id);
  const { file } = await packOf(rejection.id);
  await rotateKey(GATEHOUSE);
  expect((await verifyPack(file, await publicKey())).intact).toBe(true);

  await fleet.admin.call('PUT /retention', { days: byKind((kind) => RETAINED[kind].minDays) });
  await signCheckpoint();
  moveClock(400 * DAY);
  await sweepRetention();
  const { caveats, json, text } = await packOf(rejection.id);
  expect(caveats).toEqual(['evidence erased', 'trail erased']);
  expect(json('snapshot').catalogue.tools).toEqual(POISONED);
  expect(text('report.html')).toContain('Retention has erased the details');
  expect((await packOf(older.id)).json('snapshot').catalogue.tools).toEqual(REWORDED);
});
