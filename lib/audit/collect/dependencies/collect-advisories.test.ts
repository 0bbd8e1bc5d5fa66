import { readdirSync, truncateSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { json as jsonOf } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { advisoriesSchema } from '@/lib/audit/model/advisories';
import { configuredSources } from '@/lib/platform/config';
import { closedAfterTest } from '@/test/fixtures/collecting';
import { dependency, treeWith } from '@/test/fixtures/dependency-trees';
import { inspectOptions } from '@/test/fixtures/inspect-options';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { zip } from '@/test/fixtures/python-index';
import { advisoriesOf } from './collect-advisories';
import { affects } from './osv/affects';
import { importArchive } from './osv/import-archive';
import { archiveStatus } from './osv/look-up-offline';
import { mergeEntries } from './osv/merge-entries';
import { entriesOf } from './osv/record';
import { VERSION_ORDERS } from './osv/version-order';

const NOW = new Date().toISOString();
const CVSS3 = { severity: [{ score: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H' }] };
const TREE = treeWith([
  dependency('parse@2.0.1'),
  dependency('web@1.2.0', { direct: true, needs: [0] }),
  dependency('@inside/billing@1.0.0', { origin: 'private-registry' }),
]);

/** Events are written as `introduced 0, fixed 2`. */
function affected(ecosystem: string, name: string, events = 'introduced 0') {
  const parsed = events.split(', ').map((event) => Object.fromEntries([event.split(' ')]));
  return { package: { ecosystem, name }, ranges: [{ type: 'ECOSYSTEM', events: parsed }] };
}
const record = (id: string, more: object = {}) => ({
  id,
  modified: NOW,
  affected: [affected('npm', 'parse', 'introduced 0, fixed 2.1.0')],
  ...more,
});
const archiveOf = (...records: { id: string }[]) =>
  zip(Object.fromEntries(records.map((one) => [`${one.id}.json`, JSON.stringify(one)])));
const idsIn = (facts: unknown) =>
  advisoriesSchema.parse(facts).affected.flatMap(({ advisories }) => advisories.map(({ id }) => id));

type Reply = { status?: number; wait?: string; body?: unknown };

/** Answers batches from a script, whose last reply repeats, and records from a list. */
async function startOsv(replies: Reply[], records: { id: string }[] = []) {
  const batches: any[] = [];
  const fetched: string[] = [];
  const { origin } = await closedAfterTest(
    listenOnLoopback(async (request, response) => {
      const isBatch = request.method === 'POST' && request.url === '/v1/querybatch';
      if (isBatch) batches.push(await jsonOf(request));
      else fetched.push(request.url!);
      const found = records.find(({ id }) => request.url === `/v1/vulns/${id}`);
      const reply: Reply = isBatch
        ? (replies[batches.length - 1] ?? replies.at(-1)!)
        : { body: found, status: found ? 200 : 404 };
      response.writeHead(reply.status ?? 200, { 'retry-after': reply.wait ?? '0' }).end(JSON.stringify(reply.body));
    }),
  );
  const sources = configuredSources({
    GATEHOUSE_OSV_URL: origin,
    GATEHOUSE_SOURCES_OFF: 'sigstore,git,github,scorecard',
  });
  return { options: inspectOptions({ sources }), batches, fetched };
}
const results = (...each: object[]): Reply => ({ body: { results: each } });
const hits = (...ids: string[]) => ({ vulns: ids.map((id) => ({ id, modified: NOW })) });

describe('online', () => {
  it('is clean on empty answers, and sends no private name', async () => {
    const { options, batches } = await startOsv([results({}, {})]);
    expect(await advisoriesOf(TREE, options)).toEqual({
      sources: [{ kind: 'online' }],
      checked: 2,
      withheld: 1,
      affected: [],
      gaps: [],
    });
    expect(batches[0].queries[0]).toEqual({ package: { ecosystem: 'npm', name: 'parse' }, version: '2.0.1' });
    expect(JSON.stringify(batches)).not.toContain('inside');
  });

  it('waits out throttling, follows pages, merges aliases and skips what is withdrawn', async () => {
    const { options, batches } = await startOsv(
      [
        { status: 429 },
        results({ ...hits('CVE-1'), next_page_token: 'more' }, {}),
        { status: 503 },
        results(hits('GHSA-a', 'GHSA-old')),
      ],
      [record('CVE-1', CVSS3), record('GHSA-a', { aliases: ['CVE-1'] }), record('GHSA-old', { withdrawn: NOW })],
    );
    const advisory = { id: 'GHSA-a', aliases: ['CVE-1'], grade: 'critical', score: 9.8, fixedIn: '2.1.0' };
    expect(await advisoriesOf(TREE, options)).toMatchObject({
      affected: [{ name: 'parse', via: ['web@1.2.0'], advisories: [advisory] }],
    });
    expect(batches[3].queries).toEqual([{ ...batches[0].queries[0], page_token: 'more' }]);
  });

  it('asks again within the hour, and fetches only records that changed', async () => {
    const { options, batches, fetched } = await startOsv(
      [results(hits('GHSA-a'), {}), results(hits('GHSA-a', 'MAL-1'), {})],
      [record('GHSA-a'), record('MAL-1')],
    );
    await advisoriesOf(TREE, options);
    expect([idsIn(await advisoriesOf(TREE, options)), batches.length]).toEqual([['GHSA-a'], 1]);
    const answers = path.join(options.cacheDir, 'osv/answers');
    const earlier = new Date(Date.now() - 55 * 60_000);
    for (const file of readdirSync(answers)) utimesSync(path.join(answers, file), earlier, earlier);
    expect(idsIn(await advisoriesOf(TREE, options))).toEqual(['GHSA-a', 'MAL-1']);
    expect(fetched).toEqual(['/v1/vulns/GHSA-a', '/v1/vulns/MAL-1']);
  });

  it.each<[string, Reply]>([
    ['status 500', { status: 500 }],
    ['status 429', { status: 429, wait: '3600' }],
    ['OSV’s format', { body: {} }],
    ['OSV’s format', results({})],
  ])('is unknown, never clean, on a reply with %s', async (cause, reply) => {
    expect(await advisoriesOf(TREE, (await startOsv([reply])).options)).toEqual({
      skipped: expect.stringContaining(cause),
    });
  });

  it('still reports malware whose record cannot be fetched', async () => {
    const facts = await advisoriesOf(TREE, (await startOsv([results(hits('MAL-1'), {})])).options);
    expect(facts).toMatchObject({
      affected: [{ advisories: [{ malware: true }] }],
      gaps: [expect.stringContaining('404')],
    });
  });
});

describe('an imported archive', () => {
  it('answers with OSV off or failing, and a later one replaces it', async () => {
    const options = inspectOptions();
    expect(await advisoriesOf(TREE, options)).toEqual({ notApplicable: expect.stringContaining('Turned off') });
    await importArchive(
      archiveOf(
        record('GHSA-a'),
        record('GHSA-old', { withdrawn: NOW }),
        record('GHSA-other', { affected: [affected('npm', 'web', 'introduced 2.0.0')] }),
      ),
      options.advisoryDir,
    );
    expect(await advisoriesOf(TREE, options)).toMatchObject({
      sources: [{ kind: 'archive', asOf: NOW.slice(0, 10) }],
      gaps: [],
    });
    expect(idsIn(await advisoriesOf(TREE, options))).toEqual(['GHSA-a']);
    await importArchive(archiveOf(record('MAL-1')), options.advisoryDir);
    const failing = { ...(await startOsv([{ status: 400 }])).options, advisoryDir: options.advisoryDir };
    expect(idsIn(await advisoriesOf(TREE, failing))).toEqual(['MAL-1']);
  });

  it('says that it is old, and does not vouch for an ecosystem that it only mentions', async () => {
    const options = inspectOptions();
    const both = [affected('npm', 'x'), affected('PyPI', 'x')];
    const modified = '2020-01-02T00:00:00Z';
    await importArchive(
      archiveOf(record('GHSA-a', { modified }), record('GHSA-b', { modified, affected: both })),
      options.advisoryDir,
    );
    expect(await advisoriesOf(treeWith([dependency('web@1.0.0'), dependency('pypi:web@1.0')]), options)).toMatchObject({
      checked: 1,
      gaps: [expect.stringContaining('No PyPI advisories'), expect.stringContaining('2020-01-02')],
    });
  });

  it('finds a system package under its source, in its own release', async () => {
    const options = inspectOptions();
    const releases = [affected('Debian:11', 'zip'), affected('Debian:12', 'zip', 'introduced 0, fixed 1.2-3+deb12u1')];
    await importArchive(archiveOf(record('DSA-1', { affected: releases })), options.advisoryDir);
    const image = (version: string) =>
      treeWith(
        ['deb:libz@9', 'deb:libz-dev@9'].map((label) => dependency(label, { builtFrom: { name: 'zip', version } })),
        { distribution: { id: 'debian', version: '12' } },
      );
    expect(idsIn(await advisoriesOf(image('1.2-3'), options))).toEqual(['DSA-1']);
    expect(idsIn(await advisoriesOf(image('1.2-3+deb12u1'), options))).toEqual([]);
  });

  it('outlives a bad import, and is unknown once damaged', async () => {
    const options = inspectOptions();
    const good = archiveOf(record('GHSA-a'));
    await importArchive(good, options.advisoryDir);
    await expect(importArchive(good.subarray(0, 90), options.advisoryDir)).rejects.toThrow('Nothing was imported');
    await expect(importArchive(zip({ 'a.json': '{' }), options.advisoryDir)).rejects.toThrow('no OSV record');
    expect((await archiveStatus(options.advisoryDir)).imported).toMatchObject([{ family: 'npm', records: 1 }]);
    truncateSync(path.join(options.advisoryDir, 'npm.index'), 5000);
    expect(await advisoriesOf(TREE, options)).toEqual({ skipped: expect.stringContaining('damaged') });
  });
});

describe('a record', () => {
  it.each([
    ['npm', 'introduced 0, fixed 1.10.0', { '1.9.0': true, '1.10.0-rc.1': true, '1.10.0': false, odd: null }],
    [
      'npm',
      'fixed 3.1, introduced 3.0.0, introduced 1.0.0, last_affected 1.0.0',
      { '1.0.0': true, '1.0.1': false, '3.0.5': true, '3.1.0': false },
    ],
    ['npm', 'introduced 0, limit 2.0.0', { '1.0.0': true, '2.0.0': false }],
    [
      'PyPI',
      'introduced 1.0a1, fixed 1.0.post1',
      { '1.0.dev0': false, '1.0rc1': true, '1.0.0': true, '1.0.post1': false, '1!0.1': false },
    ],
  ])('of %s with %s is evaluated', (ecosystem, events, expected) => {
    const [entry] = entriesOf(record('X-1', { affected: [affected(ecosystem, 'a', events)] }))!;
    expect(Object.fromEntries(Object.keys(expected).map((version) => [version, affects(entry!, version)]))).toEqual(
      expected,
    );
  });

  it.each([
    ['Debian', ['1.0~~', '1.0~rc1', '1.0', '1.0-1', '1.0-1+b1', '1.0a', '1.0+dfsg', '1.2', '1.10', '1:0.1']],
    ['Alpine', ['1.2_alpha', '1.2_rc1', '1.2', '1.2-r2', '1.2-r10', '1.2_p1', '1.2a', '1.2.0', '1.10']],
  ])('orders %s versions', (family, ordered) => {
    const shuffled = fc.shuffledSubarray(ordered, { minLength: ordered.length });
    fc.assert(
      fc.property(shuffled, (versions) => void expect(versions.sort(VERSION_ORDERS.get(family))).toEqual(ordered)),
      { seed: 5, numRuns: 20 },
    );
  });

  it.each([
    [
      { severity: [{ score: 'CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:H/SC:N/SI:N/SA:N' }] },
      { grade: 'high', score: 8.7 },
    ],
    [{ severity: [{ score: 'CVSS:3.0/AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N' }] }, { grade: 'low', score: 3.7 }],
    [
      { severity: [{ score: 'CVSS:3.1/AV:N' }], database_specific: { severity: 'MODERATE' } },
      { grade: 'medium', score: null },
    ],
    [{ database_specific: { cwe_ids: ['CWE-506'] } }, { grade: null, malware: true }],
  ])('is graded (%#)', (more, expected) => {
    expect(mergeEntries(entriesOf(record('X-1', more))!, '1.0.0')).toMatchObject([expected]);
  });
});
