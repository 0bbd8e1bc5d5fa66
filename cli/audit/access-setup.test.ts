import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { isBreach, matrixSchema } from '@/lib/audit/model/matrix';
import { renderHtml } from '@/lib/audit/report/html/render-html';
import { reportSchema } from '@/lib/audit/report/report';
import { renderText } from '@/lib/audit/report/text';
import { OTHER_RESOURCE } from '@/test/fixtures/auth/accounts';
import { startAuthorizationServer } from '@/test/fixtures/auth/authorization-server';
import { startProtectedServer } from '@/test/fixtures/auth/protected-server';
import { closedAfterTest, folderWith } from '@/test/fixtures/collecting';
import { readAccessFile } from './access-file';
import { applyAccess } from './access-setup';
import { runAudit } from './run-audit';
import { readTargets } from './targets';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

function saved(content: object | string): string {
  const file = path.join(folderWith(), 'access.yaml');
  writeFileSync(file, Buffer.isBuffer(content) || typeof content === 'string' ? content : JSON.stringify(content));
  return file;
}

const MEMBER = { name: 'member', headers: { 'X-Key': 'hush-hush' } };

describe('the access file', () => {
  it('reads YAML as Windows saves it, with values from the environment', async () => {
    vi.stubEnv('MEMBER_KEY', 'hush\n');
    const yaml =
      '\uFEFFcases:\r\nidentities:\r\n  - name: é\r\n    tenant: 7\r\n    headers:\r\n      X-Key: ${MEMBER_KEY}\r\n';
    expect(await readAccessFile(saved(Buffer.from(yaml, 'utf16le')))).toMatchObject({
      cases: [],
      identities: [{ name: 'é', role: '', tenant: '7', headers: { 'X-Key': 'hush' } }],
    });
  });

  it.each([
    [{ identities: [{ name: 'a', headers: { 'X-Key': '${NO_SUCH_VARIABLE}' } }] }, /NO_SUCH_VARIABLE is not set/],
    [{ identities: [{ name: 'a', headers: { 'X-Key': 'hush\nhush' } }] }, /line break/],
    [{ identities: [{ name: 'a', headers: { Authorization: 'Bearer\u00a0$NO_SUCH_VARIABLE' } }] }, /is not set/],
    [{ identities: [{ name: 'a' }] }, /either `headers` or `client`/],
    [{ identities: [MEMBER, MEMBER] }, /named twice/],
    [{ identities: [MEMBER], cases: [{ tool: 'a', allowed: ['membre'] }] }, /No identity is called membre/],
    [{ identities: [MEMBER], cases: [{ allowed: ['member'] }] }, /either `tool` or `resource`/],
    [{ client: { id: 'a', secret: 'hush' } }, /client\.issuer/],
    [{ identites: [] }, /identites/],
    ['{"client": {"secret": "hush', /access file/],
  ])('refuses %j, and quotes no value', async (content, cause) => {
    const message = await readAccessFile(saved(content)).catch(String);
    expect(message).toMatch(cause);
    expect(message).not.toContain('hush');
  });

  it('gives credentials to one server only, and --public to all', async () => {
    const { targets } = await readTargets(['https://a.example.test/mcp', 'https://b.example.test/mcp']);
    await expect(applyAccess(targets, { access: saved({ identities: [MEMBER] }) }, 1)).rejects.toThrow(/one hosted/);
    const marked = await applyAccess(targets, { public: true }, 1);
    expect(marked.map(({ access }) => access?.setup.isPublic)).toEqual([true, true]);
  });
});

it('audits with --access, shows the grid, and prints no secret', async () => {
  const provider = await closedAfterTest(startAuthorizationServer());
  const server = await closedAfterTest(startProtectedServer(provider, { flaws: ['no-tenant-check'] }));
  vi.stubEnv('CLIENT_SECRET', provider.clientSecret);
  vi.stubEnv('OUTSIDER', await provider.tokenFor('globex-member', server.url));
  vi.stubEnv('ELSEWHERE', await provider.tokenFor('globex-member', OTHER_RESOURCE));
  const client = { issuer: provider.issuer, id: 'acme-member', secret: '${CLIENT_SECRET}' };
  const access = saved({
    client,
    identities: [
      { name: 'member', tenant: 'acme', client },
      {
        ...{ name: '<outsider>', tenant: 'globex', headers: { Authorization: 'Bearer ${OUTSIDER}' } },
        badTokens: { 'wrong-audience': { authorization: 'Bearer ${ELSEWHERE}' } },
      },
    ],
    cases: [{ resource: 'records://acme-1', allowed: ['member'] }],
  });
  const [out, err] = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true));
  const flags = { suite: ['auth'], format: 'json', failOn: 'high', timeout: '30', access } as const;
  const status = await runAudit([server.url], [], { ...flags, suite: [...flags.suite] });
  const [json, progress] = [out!, err!].map(({ mock }) => mock.calls.map(([chunk]) => String(chunk)).join(''));
  vi.restoreAllMocks();

  const report = reportSchema.parse(JSON.parse(json!));
  const [audited] = report.servers;
  expect([status, report.status]).toEqual([1, 'complete']);
  expect(audited!.snapshot!.tools).toHaveLength(3);
  expect(audited!.findings.filter(({ severity }) => !['low', 'info'].includes(severity))).toMatchObject([
    { rule: 'auth.cross-tenant' },
  ]);
  expect(audited!.checks.find(({ rule }) => rule === 'auth.expired-token')).toMatchObject({ outcome: 'skipped' });
  expect(matrixSchema.parse(audited!.access.matrix).cells.filter(isBreach)).toHaveLength(1);

  const [text, html] = [renderText(report, { colour: false }), renderHtml(report)];
  expect(text).toMatch(/<outsider> +cross-tenant +- +ALLOWED, not refused/);
  expect(text).toMatch(/<outsider> +wrong-audience +refused/);
  expect(text).toContain('Not tested, because none of its earlier tokens has expired yet.');
  expect(html).toContain('ALLOWED, not refused');
  expect(html).not.toContain('<outsider>');
  for (const secret of provider.secrets) expect([json, progress, text, html].join()).not.toContain(secret);
});
