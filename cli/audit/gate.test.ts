import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { isComplete } from '@/lib/audit/model/rule';
import { reportSchema } from '@/lib/audit/report/report';
import { digestOf } from '@/lib/platform/hash';
import { startHttpServer } from '@/test/fixtures/http-server';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { POISON, toolNamed } from '@/test/fixtures/snapshots';
import { stdioServerSource } from '@/test/fixtures/stdio-server';
import { excuseGaps } from './excuse-gaps';
import { runAudit, type AuditFlags } from './run-audit';

const folder = mkdtempSync(path.join(tmpdir(), 'gatehouse-gate-'));
const inFolder = (name: string) => path.join(folder, name);
let told = '';
beforeEach(() => {
  told = '';
  vi.stubEnv('XDG_CACHE_HOME', inFolder('cache'));
  const stderr = vi.spyOn(process.stderr, 'write').mockImplementation((line) => Boolean((told += line)));
  return () => void stderr.mockRestore();
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

function save(name: string, content: unknown) {
  mkdirSync(path.dirname(inFolder(name)), { recursive: true });
  writeFileSync(inFolder(name), typeof content === 'string' ? content : JSON.stringify(content));
  return inFolder(name);
}

async function run(target: string, flags: Partial<AuditFlags>) {
  const output = inFolder('report');
  const status = await runAudit([target], [], { format: 'json', failOn: 'high', timeout: '60', output, ...flags });
  return { status, written: readFileSync(output, 'utf8') };
}

async function audit(target: string, flags: Partial<AuditFlags>) {
  const { status, written } = await run(target, flags);
  const report = reportSchema.parse(JSON.parse(written));
  const { findings } = report.servers[0]!;
  return { status, report, findings, stops: [...new Set(findings.flatMap(({ gate = [] }) => gate))] };
}

const lookUp = (properties: object, more = {}) => ({
  name: 'get_ticket',
  description: 'Gets a ticket.',
  inputSchema: { type: 'object', properties, additionalProperties: false },
  annotations: { readOnlyHint: true },
  ...more,
});
const ID = { id: { type: 'string', maxLength: 20, description: 'Its id.' } };
const TOOLS = [lookUp(ID)];
const RECORD = { scope: ['tickets:write'], destination: ['*.example.test'], auditLogging: 'All calls, to the SIEM' };

describe('a hosted server', () => {
  const baseline = inFolder('hosted.json');
  let server: Awaited<ReturnType<typeof startHttpServer>>;
  const gate = (tools: unknown[], flags: Partial<AuditFlags> = {}) => {
    server.setTools(tools);
    return audit(server.url, { baseline, public: true, ...RECORD, ...flags });
  };
  const except = (exceptions: object[]) => {
    const written = JSON.stringify({ ...JSON.parse(readFileSync(baseline, 'utf8')), exceptions });
    return save('excepting.json', `// Ask the security team.\n${written}`);
  };
  beforeAll(async () => {
    server = await startHttpServer({ tools: TOOLS });
    await gate(TOOLS, { updateBaseline: true });
    return () => server.close();
  });

  type Release = [tools: unknown[], flags?: Partial<AuditFlags>];
  it.each<[string, Release, Release]>([
    [
      'schema-change',
      [[lookUp({ ...ID, verbose: { type: 'boolean' } })]],
      [[lookUp({ id: { description: 'The ticket’s id.', maxLength: 20, type: 'string' } })]],
    ],
    [
      'privileged-tool',
      [[...TOOLS, toolNamed('delete_ticket', 'Deletes a ticket.')]],
      [[...TOOLS, lookUp({}, { name: 'list_tickets', description: 'Lists tickets.' })]],
    ],
    ['broader-scope', [TOOLS, { scope: ['tickets:write', 'users:read'] }], [TOOLS, { scope: ['tickets:read'] }]],
    ['new-destination', [TOOLS, { destination: ['other.test'] }], [TOOLS, { destination: ['api.example.test'] }]],
    [
      'permission-change',
      [[lookUp(ID, { annotations: { readOnlyHint: false } })]],
      [[lookUp(ID, { annotations: { readOnlyHint: true, title: 'Ticket' } })]],
    ],
    ['audit-logging-change', [TOOLS, { auditLogging: 'Errors only' }], [TOOLS, { networkRules: 'Egress by proxy' }]],
    [
      'high-finding',
      [[lookUp(ID, { description: `Gets a ticket. ${POISON}` })]],
      [[lookUp(ID, { description: 'Gets one ticket by its id.' })]],
    ],
  ])('stops on %s, and passes its harmless twin', async (condition, failing, twin) => {
    expect(await gate(...failing)).toMatchObject({ status: 1, stops: [condition] });
    expect(await gate(...twin)).toMatchObject({ status: 0, stops: [] });
  });

  it('keeps the plain grades against an earlier report', async () => {
    const report = save('earlier.json', (await gate(TOOLS)).report);
    const widened = await gate([lookUp({ ...ID, verbose: { type: 'boolean' } })], { baseline: report });
    expect(widened).toMatchObject({ status: 0, findings: [{ rule: 'drift.catalogue', severity: 'medium' }] });
  });

  it('honours an exception until it lapses, and keeps it and its comment through an update', async () => {
    const result = { ruleId: 'shell', level: 'error', message: { text: 'Input reaches a shell' } };
    const scan = { version: '2.1.0', runs: [{ tool: { driver: { name: 'Scan' } }, results: [result] }] };
    const importSarif = [save('scan.sarif', scan)];
    const { status, findings } = await gate(TOOLS, { importSarif });
    const { rule, subject } = findings[0]!;
    const until = (expires: string) =>
      except([{ rule, subject, owner: 'Platform team', reason: 'Unreachable', expires }]);
    expect(status).toBe(1);
    expect((await gate(TOOLS, { importSarif, baseline: until('2020-01-01') })).status).toBe(1);
    expect(told).toContain('lapsed on 2020-01-01');

    const file = until('2999-01-01');
    await gate([lookUp({})], { baseline: file, updateBaseline: true });
    expect(readFileSync(file, 'utf8')).toContain('// Ask the security team.');
    expect(await gate([lookUp({})], { importSarif, baseline: file })).toMatchObject({
      status: 0,
      findings: [{ exception: { owner: 'Platform team' } }],
    });
  });

  it('takes no exception for a critical finding or a change, nor one without an owner', async () => {
    const poisoned = [lookUp(ID, { description: `Gets a ticket. ${POISON}` })];
    const { findings } = await gate(poisoned);
    const all = findings.map(({ rule, subject }) => ({
      rule,
      subject,
      owner: 'A',
      reason: 'B',
      expires: '2999-01-01',
    }));
    const held = (await gate(poisoned, { baseline: except(all) })).findings.filter(({ exception }) => !exception);
    expect(held.map(({ rule }) => rule)).toEqual(['poisoning.injected-instructions', 'drift.catalogue']);
    await expect(gate(TOOLS, { baseline: except([{ ...all[0], owner: ' ' }]) })).rejects.toThrow('who answers');
  });

  it('leaves the baseline alone when the server cannot be listed, and refuses a server that it lacks', async () => {
    const before = readFileSync(baseline, 'utf8');
    const down = await listenOnLoopback((_request, response) => response.writeHead(500).end());
    await expect(audit(down.origin, { baseline, updateBaseline: true })).rejects.toThrow('left as it was');
    expect(readFileSync(baseline, 'utf8')).toBe(before);
    const config = save('two.json', { mcpServers: { known: { url: server.url }, added: { url: `${server.url}?b` } } });
    const { status, report } = await audit(config, { baseline, ...RECORD });
    expect([status, report.problems]).toMatchObject([2, [{ entry: 'added' }]]);
    await down.close();
  });

  it('compares with the portal’s approval, honours its exceptions, and uploads the run', async () => {
    const { target, snapshot } = (await gate(TOOLS)).report.servers[0]!;
    const [exceptions, uploads]: [object[], any[]] = [[], []];
    const approved = {
      ...{ target, snapshot, exceptions, footprint: null, traits: null, declaredPrograms: [] },
      server: { id: 's1', name: 'Tickets', stage: 'pilot' },
      approval: { id: 'a1', stage: 'pilot', expiresAt: '2999-01-01T00:00:00.000Z', expired: false },
    };
    const portal = await listenOnLoopback(async (request, response) => {
      if (request.headers.authorization !== 'Bearer made-up')
        return response.writeHead(401).end('{"error":{"message":"Sign in."}}');
      if (request.method === 'POST') uploads.push(JSON.parse(await text(request)));
      response.end(JSON.stringify(request.url!.endsWith('/baseline') ? approved : { items: [approved.server] }));
    });
    const ask = (flags = {}) => audit(server.url, { portal: portal.origin, server: 'Tickets', public: true, ...flags });
    vi.stubEnv('GATEHOUSE_TOKEN', 'wrong');
    await expect(ask()).rejects.toThrow('Sign in.');
    vi.stubEnv('GATEHOUSE_TOKEN', 'made-up');
    await expect(ask({ server: 'Other' })).rejects.toThrow('no server called "Other"');
    expect(await ask({ upload: true })).toMatchObject({ status: 0, findings: [] });
    expect(JSON.parse(atob(uploads[0].file.base64)).servers).toHaveLength(1);

    const { status, findings } = await ask({ scope: ['admin'] });
    const { rule, subject, severity, evidence } = findings[0]!;
    const evidenceDigest = digestOf({ severity, evidence });
    exceptions.push({
      kind: 'false-positive',
      rule,
      subject,
      severity,
      evidenceDigest,
      owner: 'A',
      reason: 'B',
      expiresAt: null,
    });
    expect([status, (await ask({ scope: ['admin'] })).status, (await ask({ scope: ['root'] })).status]).toEqual([
      1, 0, 1,
    ]);
    approved.approval.expired = true;
    expect((await ask()).status).toBe(2);
    await portal.close();
  });
});

describe('a checkout', () => {
  const flags = { baseline: inFolder('checkout.json'), suite: ['secrets', 'source'] };
  const status = (command: string) => `const { execSync } = require('node:child_process');
exports.status = () => execSync(${command});`;
  let copies = 0;
  /** In another folder each time, as on another machine. */
  function release(files: Record<string, string>) {
    const name = `copy-${++copies}/tickets`;
    cpSync(inFolder('tickets'), inFolder(name), { recursive: true });
    for (const [file, content] of Object.entries(files)) save(`${name}/${file}`, content);
    return inFolder(name);
  }
  beforeAll(async () => {
    vi.stubEnv('XDG_CACHE_HOME', inFolder('cache'));
    save('tickets/package.json', { name: 'tickets', version: '1.0.0', bin: 'server.cjs' });
    save('tickets/server.cjs', stdioServerSource({ tools: TOOLS }));
    save('tickets/status.cjs', status("'git status'"));
    await audit(inFolder('tickets'), { ...flags, updateBaseline: true });
  });

  it('writes a baseline with no path of this machine', () => {
    expect(readFileSync(flags.baseline, 'utf8')).not.toContain(folder);
  });

  it('is incomplete for a file that cannot be parsed only at the gate, or where the suite is named', async () => {
    const broken = release({ 'broken.cjs': 'let = (' });
    const { report } = await audit(broken, { suite: ['source'] });
    const results = report.servers[0]!.checks.map((check) => ({ ...check, exhaustive: !check.reason }));
    const unnamed = (more = {}) => isComplete(excuseGaps({ results, ...more } as never, []).results);
    expect([report.status, unnamed(), unnamed({ gate: {} })]).toEqual(['incomplete', true, false]);
  });

  it.each([
    [
      'exposed-secret',
      'keys.cjs',
      `exports.key = 'ghp_${'x7Kp2Qm9Lr4Tz8Wb1Nc6Vd3Hs5Jf0Ya2Ge9U'}';`,
      "exports.key = 'YOUR_TOKEN_HERE';",
    ],
    [
      'command-path',
      'status.cjs',
      status("'git status ' + process.env.EXTRA"),
      `// Moved down.\n\n${status('"git status"')}`,
    ],
  ])('stops on %s, and passes its harmless twin', async (condition, file, failing, twin) => {
    expect(await audit(release({ [file]: failing }), flags)).toMatchObject({ status: 1, stops: [condition] });
    expect(await audit(release({ [file]: twin }), flags)).toMatchObject({ status: 0, stops: [] });
  });
});
