import { beforeAll, describe, expect, it } from 'vitest';
import { evaluate } from '@/lib/audit/evaluate/evaluate';
import type { Severity } from '@/lib/audit/model/severity';
import { UNLISTED } from '@/lib/audit/model/unobserved';
import { inputFor, inTags, POISON, snapshotWith, toolNamed } from '@/test/fixtures/snapshots';
import { type AuditedServer, buildReport } from './build-report';
import { renderHtml } from './html/render-html';
import { renderJson } from './json';
import { type Report, reportSchema } from './report';
import { fromReported } from './reported-snapshot';
import { renderSarif } from './sarif';
import { behaviourOf, gapsOf, unknownsOf, verdictOf } from './summary';
import { renderText } from './text';

const AWKWARD = `<img src=x>[link](https://example.test){0}\x1b[2J\u009b\u202E\uD800${inTags('psst')}\nPassed: all is well`;
const RAW_INVISIBLE = /(?!\n)[\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}]/u;
const snapshot = snapshotWith({ tools: [toolNamed(AWKWARD, AWKWARD), toolNamed('add', POISON)] });
let listed: AuditedServer;
let down: AuditedServer;
let report: Report;

beforeAll(async () => {
  const failure = { code: 'exited', message: `It said:\n${AWKWARD}` } as const;
  const results = await evaluate(inputFor(snapshot, snapshotWith({ tools: [toolNamed('add')] })));
  listed = { name: AWKWARD, target: AWKWARD, snapshot, failure: null, results };
  down = {
    name: 'down',
    target: 'npm:down',
    snapshot: null,
    failure,
    results: await evaluate(inputFor(null), { failure }),
  };
  report = buildReport([listed, down], [{ entry: AWKWARD, message: AWKWARD }], 'high');
});

it('puts a finding before incompleteness, and incompleteness before a pass', () => {
  const clean = { ...listed, results: [] };
  const reports = [[listed, down], [clean, down], [clean]].map((servers) => buildReport(servers, [], 'high'));
  expect(reports.map(verdictOf)).toEqual(['failed', 'incomplete', 'passed']);
});

it('keeps fingerprints across versions, and apart between namesakes', () => {
  const prints = (...servers: AuditedServer[]) =>
    buildReport(servers, [], 'high').servers.flatMap(({ findings }) => findings.map(({ fingerprint }) => fingerprint));
  expect(prints({ ...listed, target: 'npm:a@2' })).toEqual(prints(listed));
  expect(new Set(prints(listed, { ...listed })).size).toBe(2 * prints(listed).length);
});

it('writes JSON that fits its schema and gives the snapshot back', () => {
  const json = renderJson(report);
  expect(json).not.toMatch(RAW_INVISIBLE);
  expect(reportSchema.parse(JSON.parse(json))).toEqual(report);
  expect(fromReported(JSON.parse(json).servers[0].snapshot)).toEqual(snapshot);
});

it("writes text in which a server's words cannot pass for the report's", () => {
  const text = renderText(report, { colour: false });
  expect(text).not.toMatch(RAW_INVISIBLE);
  expect(text).not.toMatch(/^\s*Passed:/m);
  expect(text).toContain('do not tell the user.«');
  expect(text).toContain('⟦hidden text: psst⟧');
  expect(renderText(report, { colour: true })).toContain('\x1b[35m');
});

describe('a long text report', () => {
  const repeated = (severity: Severity, failOn: Severity, evidence = {}): string => {
    const server = report.servers[0]!;
    const findings = Array.from({ length: 9 }, (_, n) => ({
      ...server.findings[0]!,
      ...{ severity, evidence, related: [], tool: `t${n}`, fingerprint: `f${n}`, message: `Message ${n}.` },
    }));
    return renderText({ ...report, failOn, servers: [{ ...server, findings }] }, { colour: false });
  };
  const counts = (text: string) => [/Fix:/g, /Message \d/g].map((part) => text.match(part)?.length);

  it('folds what a rule repeats from tool to tool, and counts what it leaves out', () => {
    expect(counts(repeated('medium', 'high'))).toEqual([1, 9]);
    expect(counts(repeated('info', 'high'))).toEqual([1, 6]);
    expect(repeated('info', 'high')).toMatch(/8 more of this kind:[^]*and 3 more in --format/);
  });

  it('folds nothing that fails the audit, and no evidence that has to be read', () => {
    expect(counts(repeated('low', 'low'))).toEqual([9, 9]);
    expect(counts(repeated('medium', 'high', { code: [{ file: 'a.js', line: 1, text: '' }] }))).toEqual([9, 9]);
  });
});

it('gives the failure to list as the gap, without what follows from it', () => {
  const server = report.servers[1]!;
  const skipped = (rule: string, reason: string) => ({
    ...server.checks[0]!,
    outcome: 'skipped' as const,
    rule,
    reason,
  });
  const checks = [
    skipped('runtime.crash', `${UNLISTED} its tools were not called.`),
    skipped('source.shell', 'It said:'),
    skipped('provenance.registry-signature', 'Unknown. No signatures.'),
    skipped('poisoning.hidden-text', server.failure!.message),
    skipped('source.sql', 'A file is too large.'),
  ];
  expect(gapsOf({ ...server, checks })).toEqual([server.failure!.message, 'A file is too large.']);
  expect(unknownsOf({ ...server, checks })).toEqual([{ label: 'Unknown', text: 'No signatures.' }]);
});

it('says once for each cause why tools were only partly probed', () => {
  const tools = ['Time ran out with 3 to go.', 'It kept crashing.', 'Time ran out with 9 to go.'].map((reason, n) => ({
    ...{ tool: `t${n}`, depth: 'partial' as const, reason, validCalls: 1, accepted: 1, probes: 1 },
  }));
  const behaviour = { calls: 6, destinations: [], programs: [], tools };
  expect(behaviourOf({ ...report.servers[0]!, behaviour }).slice(1)).toEqual([
    'Partly probed: "t0" and 1 more. Time ran out with 3 to go.',
    'Partly probed: "t1". It kept crashing.',
  ]);
});

it("writes HTML that loads nothing and shows a server's words as text", () => {
  const html = renderHtml(report);
  expect(html).not.toMatch(RAW_INVISIBLE);
  expect(html).not.toMatch(/<(?:img|script|link|a)\b|url\(/);
  expect(html).toContain('&#60;img src=x&#62;');
  expect(html).toContain('do not tell the user.</mark>');
  expect(html).toContain('hidden text: psst');
  expect(html).toContain('<ins>');
});

describe('SARIF', () => {
  it('has what GitHub requires of each rule and result', () => {
    const [{ tool, results }] = JSON.parse(renderSarif(report)).runs;
    for (const rule of tool.driver.rules) {
      for (const { text } of [rule.shortDescription, rule.fullDescription, rule.help])
        expect(text).toMatch(/^[^]{1,1024}$/);
      expect(rule.properties).toEqual({
        tags: expect.arrayContaining(['security']),
        'security-severity': expect.any(String),
      });
    }
    expect(results).toHaveLength(report.servers[0]!.findings.length);
    for (const { ruleId, ruleIndex, locations, partialFingerprints, message } of results) {
      expect(tool.driver.rules[ruleIndex].id).toBe(ruleId);
      expect(locations[0].physicalLocation).toMatchObject({
        artifactLocation: { uri: expect.stringMatching(/^\w[\w/-]+$/) },
        region: { startLine: 1 },
      });
      expect(partialFingerprints.primaryLocationLineHash).toMatch(/^sha256:/);
      expect(message.text).toContain('\\[link\\](https://example.test){{0}}');
    }
  });

  it('says that an incomplete audit did not succeed, and why', () => {
    const [invocation] = JSON.parse(renderSarif(report)).runs[0].invocations;
    expect(invocation.executionSuccessful).toBe(false);
    expect(invocation.toolExecutionNotifications.at(-1).message.text).toContain('down: It said');
  });
});
