import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { answer } from '@/lib/api/answer';
import { collect } from '@/lib/audit/collect/collect';
import { inspect } from '@/lib/audit/collect/inspect';
import { EVERY_ACCESS_PART, probeAccess } from '@/lib/audit/collect/probe-access';
import { observeBehaviour } from '@/lib/audit/collect/runtime/observe-behaviour';
import { portalBaselineSchema } from '@/lib/audit/gate/schemas';
import type { Code } from '@/lib/audit/model/code';
import type { Dependencies, Dependency } from '@/lib/audit/model/dependencies';
import type { Inspection } from '@/lib/audit/model/inspection';
import { buildSnapshot } from '@/lib/audit/snapshot/build-snapshot';
import { sameFlaw } from '@/lib/audit/suites/same-flaw';
import { db } from '@/lib/platform/db';
import { behaviourOf } from '@/test/fixtures/behaviours';
import { snapshotWith } from '@/test/fixtures/snapshots';
import { drain, inDays, rowOf } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { PARTS } from './summary';

// The collectors have tests of their own. Here they say what they saw, since that must change over time.
vi.mock('@/lib/audit/collect/collect', { spy: true });
vi.mock('@/lib/audit/collect/inspect', { spy: true });
vi.mock('@/lib/audit/collect/probe-access', { spy: true });
vi.mock('@/lib/audit/collect/runtime/observe-behaviour', { spy: true });

const fleet = useFleet();
const root = mkdtempSync(join(tmpdir(), 'gatehouse-supply-'));
beforeAll(() => {
  vi.stubEnv('GATEHOUSE_ADVISORY_DIR', join(root, 'advisories'));
  vi.mocked(observeBehaviour).mockResolvedValue(behaviourOf([]));
  vi.mocked(probeAccess).mockResolvedValue(
    Object.fromEntries(EVERY_ACCESS_PART.map((part) => [part, { notApplicable: 'It has none.' }])),
  );
  vi.mocked(collect).mockImplementation(async ({ name, settings }) => {
    const type = settings.source.type as 'npm';
    const artifact = { type, name, version: '1.0.0', hash: `sha256:${'a'.repeat(64)}`, lockfile: null };
    return { snapshot: buildSnapshot({ ...snapshotWith(), settings, artifact }), failure: null };
  });
});
afterAll(() => rmSync(root, { recursive: true, force: true }));

const npm = (name: string, version: string, more: Partial<Dependency> = {}): Dependency => ({
  ecosystem: 'npm',
  name,
  version,
  ...more,
});
const PAD = npm('left-example', '1.2.0', { direct: true });
const treeOf = (...packages: Dependency[]): Dependencies => ({
  root: null,
  readFrom: ['package-lock.json'],
  packages,
  gaps: [],
});
const CODE: Code = { analysed: { JavaScript: 1 }, unanalysed: [], handlers: 1, flows: [], sinks: [], exposures: [] };
const NONE = Object.fromEntries(PARTS.map((part) => [part, { notApplicable: 'It has none.' }]));
const sees = (parts: Inspection = {}) =>
  vi.mocked(inspect).mockResolvedValue({ ...NONE, code: CODE, dependencies: treeOf(PAD), ...parts });
const fileOf = (content: unknown) => ({
  file: { name: 'file.json', base64: Buffer.from(JSON.stringify(content)).toString('base64') },
});

let added = 0;
async function packaged(parts: Inspection = {}, input = `npx notes-example-${++added}@1.0.0`) {
  sees(parts);
  const id = await fleet.add(input);
  return {
    id,
    path: `/servers/${id}/revisions/live`,
    change: (next: Inspection) => (sees(next), fleet.audit(id)),
    row: async (name: string) => rowOf(await fleet.decision(id, 'stage=pilot'), name),
    of: (rule: string) => fleet.findings(id, `rule=${rule}`),
  };
}

test('an inspection is kept, an unchanged one writes nothing, and a failed part erases nothing', async () => {
  const { id, path, change } = await packaged();
  const written = async () => [
    await db().$queryRaw`SELECT xmin::text FROM "Inspection" UNION ALL SELECT id FROM "ContainedPackage" ORDER BY 1`,
    await db().trailEvent.count({ where: { serverId: id, type: { not: 'audit.requested' } } }),
    await db().evidence.count(),
  ];
  const before = await written();
  await change({});
  expect(await written()).toEqual(before);

  await change({ dependencies: { skipped: 'The registry is down.' } });
  const { facts, summary } = await fleet.viewer.call(`GET ${path}/supply-chain`);
  expect(facts.dependencies.packages).toEqual([PAD]);
  expect(summary.parts).toContainEqual({ part: 'dependencies', state: 'unknown', reason: 'The registry is down.' });
  expect((await fleet.viewer.call('GET /packages?name=left-example')).total).toBe(1);
  expect(JSON.parse(await fleet.viewer.call(`GET ${path}/sbom`)).components).toMatchObject([{ name: PAD.name }]);
});

test('the row needs the audit and a sign-off, names what is unknown or off, and takes evidence in its place', async () => {
  const { id, row, change } = await packaged();
  expect(await row('supply-chain')).toMatchObject({
    detail: expect.stringMatching(/Inspected: .*source code.* Turned off, so not checked: OSV/),
    next: [{ action: 'sign-off' }],
  });

  await change({ advisories: { skipped: 'OSV did not answer.' }, code: { ...CODE, cutShort: 'It ran out of time.' } });
  const unknown = await row('supply-chain');
  expect(unknown.detail).toContain('Unknown: advisories (OSV did not answer).');
  expect(unknown.next.map(({ action }: any) => action)).toEqual(['supply-chain', 'evidence', 'sign-off']);
  expect((await row('audit')).status).toBe('met');
  await fleet.approve(id, 'sandbox');
  await fleet.prepare(id, 'pilot');
  expect(await row('supply-chain')).toMatchObject({
    status: 'met',
    detail: expect.stringMatching(/Unknown.*evidence covers/),
  });

  const publish = async (requireOutside: boolean) => {
    const { policy, version } = await fleet.admin.call('GET /policies/current');
    await fleet.admin.call('POST /policies', {
      policy: { ...policy, requireOutside },
      note: 'A trial.',
      basedOn: version,
    });
    await drain();
  };
  await publish(true);
  expect((await row('audit')).status).toBe('missing');
  await publish(false);
  expect((await row('audit')).status).toBe('met');
});

test.each([
  ['docker run -i registry.example.test/notes:1', 'not-met'],
  [`docker run -i registry.example.test/wiki@sha256:${'a'.repeat(64)}`, 'met'],
])('%s leaves the artifact row %s', async (input, status) => {
  expect((await (await packaged({}, input)).row('artifact')).status).toBe(status);
});

test('an approval remembers traits, even one given before inspection, and settles what only differs from them', async () => {
  const { id, row, change } = await packaged();
  expect(await fleet.viewer.refused(`GET /servers/${id}/baseline`)).toMatch(/^409 .*no approval/);
  await fleet.approve(id, 'sandbox');
  await db().approval.updateMany({ where: { serverId: id }, data: { traitsDigest: null } });
  await change({});
  const baseline = portalBaselineSchema.parse(await fleet.viewer.call(`GET /servers/${id}/baseline`));
  expect(Object.keys(baseline.traits?.dependencies?.packages ?? {})).toEqual(['npm:left-example@1.2.0']);
  expect((await fleet.viewer.call(`GET /servers?name=${baseline.server.name}`)).total).toBe(1);
  expect((await fleet.viewer.call('GET /servers?name=notes-example')).total).toBe(0);

  await change({ dependencies: treeOf(PAD, npm('new-example', '1.0.0', { origin: 'url', installScript: true })) });
  const compared = await db().finding.findMany({ where: { serverId: id, comparison: true } });
  expect(compared.map(({ suite }) => suite)).toContain('dependencies');
  const ids = { id: { in: compared.map((finding) => finding.id) } };
  await db().finding.updateMany({ where: ids, data: { severity: 'high' } });
  expect((await row('high-findings')).status).toBe('met');
  await fleet.approve(id, 'pilot');
  const closed = await db().finding.findMany({ where: ids });
  expect(new Set(closed.map(({ resolution }) => resolution))).toEqual(new Set(['re-approved']));
});

test('turning OSV off repairs none of its findings, and old clients leave the setting alone', async () => {
  const advisory = {
    id: 'EXAMPLE-1',
    aliases: [],
    summary: 'A flaw.',
    malware: false,
    grade: 'high' as const,
    score: 8,
    fixedIn: null,
  };
  const affected = [{ ...PAD, own: true, via: [], advisories: [advisory] }];
  const { id, change } = await packaged({
    advisories: { sources: [{ kind: 'online' }], checked: 1, withheld: 0, affected, gaps: [] },
  });
  const open = () => fleet.findings(id, 'suite=dependencies&status=open');
  const before = await open();
  expect(before).not.toEqual([]);

  vi.stubEnv('GATEHOUSE_SOURCES_OFF', 'git');
  await fleet.admin.call('PATCH /settings', { sourcesOff: ['osv'] });
  expect((await fleet.admin.call('PATCH /settings', { auditIntervalMinutes: 30 })).sourcesOff).toEqual(['osv']);
  await change({ advisories: { notApplicable: 'Turned off: OSV advisories.' } });
  vi.stubEnv('GATEHOUSE_SOURCES_OFF', 'all');
  expect(vi.mocked(inspect).mock.lastCall?.[3].sources.off).toEqual(['osv', 'git']);
  expect(await open()).toEqual(before);
});

test('the fleet is searched by name, version and range', async () => {
  await packaged({ dependencies: treeOf(PAD, { ecosystem: 'pypi', name: 'py-example', version: '2.1.post1' }) });
  await packaged({ dependencies: treeOf(npm('left-example', '2.0.0')) });
  await packaged({ dependencies: { skipped: 'No lockfile.' } });
  const find = (name: string, version = '') => `GET /packages?${new URLSearchParams({ name, version })}`;
  for (const [name, version, expected] of [
    ['Left-Example', '', ['1.2.0', '2.0.0']],
    ['left-example', '1.2.0', ['1.2.0']],
    ['left-example', '>=1.3, <3', ['2.0.0']],
    ['left-example', '^3', []],
    ['left', '', []],
    ['Py_Example', '~=2.0', ['2.1.post1']],
  ] as const) {
    const { items, servers } = await fleet.viewer.call(find(name, version));
    expect([items.map((item: any) => item.version), servers], version).toEqual([expected, { searched: 2, unknown: 1 }]);
  }
  expect(await fleet.viewer.refused(find('left-example', 'before 2'))).toMatch(/^400 .*no version or range/);
});

test('a vendor’s SBOM is checked, and reaches the next audit', async () => {
  const { path } = await packaged();
  expect(await fleet.owner.refused(`PUT ${path}/vendor-sbom`, fileOf({ name: 'no SBOM' }))).toMatch(/^400 .*CycloneDX/);
  const sbom = { bomFormat: 'CycloneDX', specVersion: '1.6', components: [{ name: 'a', purl: 'pkg:npm/a@1.0.0' }] };
  await fleet.owner.call(`PUT ${path}/vendor-sbom`, fileOf(sbom));
  await drain();
  expect(vi.mocked(inspect).mock.lastCall?.[3].vendorSbom).toContain(JSON.stringify(sbom));
  await fleet.owner.call(`DELETE ${path}/vendor-sbom`);
  await drain();
  expect(vi.mocked(inspect).mock.lastCall?.[3].vendorSbom).toBeUndefined();
});

test('imported findings outlast audits, and only an accepted scan by the same tool closes or lowers them', async () => {
  const place = { file: 'index.js', line: 1, text: 'exec(`ls ${folder}`)' };
  const flow = { kind: 'shell', api: 'exec', tool: 'list', argument: 'folder', use: 'built', checked: false } as const;
  const { id, path, of, change } = await packaged({ code: { ...CODE, flows: [{ ...flow, path: [place] }] } });
  const own = await fleet.findings(id, 'suite=source');
  expect(sameFlaw(own[0], { rule: 'runtime.shell-injection', tool: 'list' })).toBe(true);
  expect(sameFlaw(own[0], { rule: 'runtime.shell-injection', tool: 'other' })).toBe(false);
  expect(sameFlaw(own[0], { rule: 'runtime.path-escape', tool: 'list' })).toBe(false);

  async function upload(name: string, levels: Record<string, string>) {
    const results = Object.entries(levels).map(([ruleId, level]) => ({ ruleId, level, message: { text: ruleId } }));
    const sarif = { version: '2.1.0', runs: [{ tool: { driver: { name } }, results }] };
    const { evidence } = await fleet.owner.call(`POST ${path}/scans`, fileOf(sarif));
    return () => fleet.reviewer.call(`POST /evidence/${evidence.id}/reviews`, { status: 'accepted' });
  }
  const states = async () =>
    (await of('imported.lint')).map((one: any) => `${one.message} ${one.severity} ${one.status}`).sort();
  const acceptOldest = await upload('Lint', {});
  await upload('Lint', { a: 'error', b: 'error' });
  const acceptNewest = await upload('Lint', { a: 'note' });
  await acceptOldest();
  await (
    await upload('Gatehouse', {})
  )();
  expect(await fleet.findings(id, `rule=${own[0].rule}`)).toEqual(own);
  await change({});
  expect(await states()).toEqual(['a high open', 'b high open']);
  await acceptNewest();
  expect(await states()).toEqual(['a low open', 'b high resolved']);
  expect(await fleet.owner.refused(`POST ${path}/scans`, fileOf([]))).toMatch(/^400 .*SARIF/);

  await fleet.approve(id, 'sandbox');
  const { id: findingId, evidenceDigest } = (await of('imported.lint')).find((one: any) => one.status === 'open');
  const terms = { ownerId: fleet.owner.id, reason: 'Known.', expiresAt: inDays(5), evidenceDigest };
  await fleet.reviewer.call(`POST /findings/${findingId}/exceptions`, terms);
  expect((await fleet.viewer.call(`GET /servers/${id}/baseline`)).exceptions).toMatchObject([
    { kind: 'exception', rule: 'imported.lint', owner: 'Owner', expiresAt: terms.expiresAt },
  ]);
});

test('an admin uploads an archive of advisories, and a broken one loses nothing', async () => {
  const affected = [{ package: { ecosystem: 'npm', name: 'left-example' }, versions: ['1.2.0'] }];
  writeFileSync(join(root, 'a.json'), JSON.stringify({ id: 'EXAMPLE-1', modified: '2024-01-01T00:00:00Z', affected }));
  const put = async (body: BodyInit) => {
    const request = new Request('http://127.0.0.1:3000/api/v1/settings/advisories', { method: 'PUT', body });
    return (await answer(request, async () => fleet.admin)).status;
  };
  expect(await put(execFileSync('tar', ['-cz', '-C', root, 'a.json']))).toBe(200);
  expect([await put('no archive'), await put('')]).toEqual([400, 400]);
  expect((await fleet.admin.call('GET /settings/sources')).archives).toMatchObject([{ ecosystem: 'npm', records: 1 }]);
});
