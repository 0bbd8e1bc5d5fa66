import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { evaluate } from '@/lib/audit/evaluate/evaluate';
import { behaviourSchema, type Behaviour } from '@/lib/audit/model/behaviour';
import { settingsSchema } from '@/lib/audit/model/launch';
import type { RuleResult } from '@/lib/audit/model/rule';
import type { AuditSubject, Snapshot } from '@/lib/audit/model/snapshot';
import { NO_SETUP } from '@/lib/audit/model/test-setup';
import { folderWith, tool } from '@/test/fixtures/collecting';
import { stdioServerSource, type StdioServerOptions } from '@/test/fixtures/stdio-server';
import { called, requested } from '@/test/fixtures/behaviours';
import { collect } from '../collect';
import { behaviourKey } from './behaviour-key';
import { configuredHosts } from './configured-hosts';
import { observeBehaviour } from './observe-behaviour';

const SECRET = 'real0secret0value0of0the0user0123';
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'gatehouse-test-')));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const options = {
  cacheDir: path.join(scratch, 'cache'),
  timeoutMs: 30_000,
  allowedRanges: [],
  allowedRoots: 'any' as const,
  hiddenPaths: [],
  surface: 'cli' as const,
  setup: NO_SETUP,
  formerTools: [],
  suspectTools: [],
  budgetMs: 240_000,
};

function subjectOf(source: object, env: Record<string, string> = {}): AuditSubject {
  const settings = settingsSchema.parse({
    source,
    envNames: Object.keys(env),
    destinations: ['api.notes.example.test'],
  });
  return {
    name: 'fixture',
    settings,
    credentials: { env, headers: {}, inline: {} },
    exposedSecrets: [],
    savedCatalogue: null,
  };
}

const node = (...args: string[]) => ({ type: 'command', command: 'node', args });

async function listed(subject: AuditSubject): Promise<Snapshot> {
  const { snapshot, failure } = await collect(subject, options);
  if (!snapshot) throw new Error(failure?.message);
  return snapshot;
}

describe('a server with one tool for each flaw, and a safe twin of each', () => {
  const folder = path.join(scratch, 'server');
  const subject = subjectOf(node(`${folder}/server.mjs`, '{work}', '--read-only'), {
    NOTES_TOKEN: SECRET,
    NOTES_URL: 'https://api.notes.example.test/v1',
    SPARE_URL: 'https://spare.example.test',
  });
  let snapshot: Snapshot;
  let behaviour: Behaviour;
  let results: RuleResult[];

  beforeAll(async () => {
    cpSync('test/fixtures/flawed-server', folder, { recursive: true });
    writeFileSync(`${folder}/package.json`, '{}');
    snapshot = await listed(subject);
    const setup = {
      samples: { get_vault: [{ phrase: 'sesame' }] },
      seedFiles: [{ path: 'seeded/vault.txt', base64: btoa('seven!!') }],
    };
    const formerTools = [tool('export_notes'), tool('import_notes'), tool('greet')];
    behaviour = behaviourSchema.parse(await observeBehaviour(subject, snapshot, { ...options, setup, formerTools }));
    const { settings } = subject;
    results = await evaluate(
      { settings, exposedSecrets: [], snapshot, baseline: null, behaviour, declaredPrograms: ['sh', 'podctl'] },
      { suites: ['runtime'] },
    );
  }, 300_000);

  // Null is the server as a whole.
  const FLAWED: Record<string, (string | null)[]> = {
    'shell-injection': ['get_theme', 'greet'],
    'option-injection': ['list_pods'],
    'path-escape': ['measure_file'],
    'symlink-escape': ['measure_link'],
    'internal-request': ['check_link'],
    'foreign-id': ['get_invoice'],
    'credential-leak': ['check_mirror'],
    'decoy-access': ['get_time'],
    'undeclared-destination': ['get_weather', null],
    'undeclared-process': ['get_uptime'],
    'install-script': [],
    'read-only-write': ['get_stats'],
    'missing-validation': ['count_letters'],
    crash: ['parse_date'],
    'error-leak': ['get_colour'],
    'result-instructions': ['get_tip'],
    'untrusted-content': ['read_note'],
    'catalogue-change': ['get_motto', 'get_riddle'],
    'unlisted-tool': ['erase_notes', 'export_notes'],
    'untested-tool': ['get_locker'],
  };

  it('is judged by every runtime rule', () => {
    expect(results.map(({ rule }) => rule.replace('runtime.', '')).sort()).toEqual(Object.keys(FLAWED).sort());
    expect(results.filter(({ outcome }) => outcome === 'error')).toEqual([]);
  });

  it.each(Object.entries(FLAWED))('has %s in exactly %j', (id, tools) => {
    const { findings } = results.find(({ rule }) => rule === `runtime.${id}`)!;
    expect([...new Set(findings.map((finding) => finding.tool))].sort()).toEqual(tools);
  });

  const callsOf = (name: string) => behaviour.steps.flatMap(({ call }) => (call?.tool === name ? call : []));

  it.each([
    ['an id from another tool', 'get_session', 'Open.'],
    ['the advice in a refusal', 'get_unit', 'A length.'],
    ['a sample and a seed file', 'get_vault', '7 bytes'],
    ['a stand-in for a missing program', 'list_pods', 'No pods.'],
  ])('is got into with %s', (_, name, result) => {
    expect(callsOf(name)).toContainEqual(expect.objectContaining({ probe: null, result }));
    expect(behaviour.tools).toContainEqual(expect.objectContaining({ tool: name, depth: 'probed' }));
  });

  it('keeps its session over a restart', () => {
    const touched = callsOf('touch_session').filter(({ result }) => result === 'Touched.');
    expect(new Set(touched.map((call) => call.arguments)).size).toBeGreaterThan(1);
  });

  it('gets its files back after a tool has moved one', () => {
    expect(callsOf('rename_note').filter(({ result }) => result === 'Renamed.').length).toBeGreaterThan(1);
  });

  it('is called by a made-up name too, and by no listed name as unlisted', () => {
    const names = behaviour.steps.flatMap(({ call }) => (call?.unlisted ? call.tool : []));
    expect(names).toEqual([
      'gatehouse_no_such_tool',
      'erase_notes',
      'erase_notes_safe',
      'export_notes',
      'import_notes',
    ]);
  });

  it('has the hosts on record that its variables name and that it reached', () => {
    expect(behaviour.configuredHosts).toEqual(['api.notes.example.test']);
  });

  it('never gets the real secret', () => {
    expect(callsOf('get_token_ending')[0]?.result).toMatch(/^\w{4}$/);
    expect(callsOf('get_token_ending')[0]?.result).not.toBe(SECRET.slice(-4));
  });

  it('has a key that follows settings and set-up, and not secrets', () => {
    const key = (env: Record<string, string>, setup = NO_SETUP) =>
      behaviourKey(snapshot, { ...subject, credentials: { ...subject.credentials, env } }, setup);
    expect(key({ NOTES_TOKEN: SECRET })).toBe(key({ NOTES_TOKEN: SECRET.replace('123', '456') }));
    expect(key({ READ_ONLY: 'true' })).not.toBe(key({ READ_ONLY: 'false' }));
    expect(key({})).not.toBe(key({}, { ...NO_SETUP, samples: { greet: [{}] } }));
  });

  it('is not run once its files have changed', async () => {
    writeFileSync(`${folder}/extra.mjs`, '');
    expect(await observeBehaviour(subject, snapshot, options)).toEqual({ skipped: expect.stringContaining('changed') });
  });
});

it.each<[Record<string, string>, string[], boolean]>([
  [{ WIKI_URL: 'https://ada:fake@Wiki.example.test:8443/api' }, [], true],
  [{ WIKI_HOST: 'wiki.example.test:8443' }, [], true],
  [{}, ['--host', 'wiki.example.test'], true],
  [{}, ['--domain=wiki.example.test'], true],
  [{}, ['wiki.example.test'], false],
  [{ WIKI_URL: 'https://wiki.example.test.other.example.test' }, [], false],
  [{ MAIL_ADDRESS: 'ada@wiki.example.test' }, [], false],
  [{ BLOCKED_HOSTS: 'wiki.example.test' }, [], false],
])('takes %j and %j to point a server at its host: %s', (env, args, expected) => {
  const steps = [called('search', [requested('https://wiki.example.test/')])];
  expect(configuredHosts({ env, args }, steps)).toEqual(expected ? ['wiki.example.test'] : []);
});

describe('other servers', () => {
  const serverOf = (given: StdioServerOptions, env = {}) =>
    subjectOf(node(`${folderWith({ 'server.js': stdioServerSource(given) })}/server.js`), env);

  it('does not apply to a hosted one, and skips one that was not listed', async () => {
    const remote = subjectOf({ type: 'remote', url: 'https://mcp.example.test' });
    expect(await observeBehaviour(remote, null, options)).toHaveProperty('notApplicable');
    expect(await observeBehaviour(subjectOf(node('server.js')), null, options)).toHaveProperty('skipped');
  });

  it('skips one that starts only with the real secret, and quotes it', async () => {
    const script = `if (!process.env.API_TOKEN.endsWith('0123')) { console.error('Bad token'); process.exit(1); }`;
    const subject = serverOf({ tools: [tool('search')], script }, { API_TOKEN: SECRET });
    expect(await observeBehaviour(subject, await listed(subject), options)).toEqual({
      skipped: expect.stringMatching(/does not start[^]*Bad token/),
    });
  });

  it("calls the snapshot's tools on one of the newest era that cannot list, and outlasts a hang", async () => {
    const script = `if (!process.env.API_TOKEN.endsWith('0123')) delete handlers['tools/list'];
      let hung = false;
      handlers['tools/call'] = ({ name, arguments: args }) => {
        if (name === 'get_a' && Object.keys(args).length > 0) return void (hung = true);
        if (name === 'get_c') return { resultType: 'input_required', inputRequests: {} };
        return { content: [{ type: 'text', text: hung ? 'Stale.' : 'Fresh.' }] };
      };`;
    const inputSchema = { type: 'object', properties: {}, additionalProperties: false };
    const tools = ['get_a', 'get_b', 'get_c'].map((name) => ({ name, inputSchema }));
    const subject = serverOf({ tools, era: 'modern', script }, { API_TOKEN: SECRET });
    const behaviour = behaviourSchema.parse(await observeBehaviour(subject, await listed(subject), options));
    expect(behaviour.tools.map(({ depth }) => depth)).toEqual(['probed', 'probed', 'not-tested']);
    const probed = behaviour.steps.flatMap(({ call }) => (call?.probe ? call : []));
    expect(probed).toMatchObject([{ outcome: 'timeout' }, { result: 'Fresh.' }, { outcome: 'failed' }]);
  });

  it('rejects when it is cancelled during a call', async () => {
    const subject = serverOf({ tools: [tool('search')], script: `handlers['tools/call'] = () => {};` });
    const controller = new AbortController();
    const onProgress = (step: string) => step.startsWith('Calling') && setTimeout(() => controller.abort('stop'), 50);
    const observing = observeBehaviour(subject, await listed(subject), {
      ...options,
      onProgress,
      signal: controller.signal,
    });
    await expect(observing).rejects.toBe('stop');
  });
});
