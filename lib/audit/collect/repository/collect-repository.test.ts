import { afterEach, describe, expect, it, vi } from 'vitest';
import type { Repository } from '@/lib/audit/model/repository';
import { maintenance } from '@/lib/audit/suites/provenance/maintenance/rule';
import { repositoryOwnership } from '@/lib/audit/suites/provenance/repository-ownership/rule';
import { scorecard } from '@/lib/audit/suites/provenance/scorecard/rule';
import { DAY } from '@/lib/platform/clock';
import { closedAfterTest, folderWith } from '@/test/fixtures/collecting';
import { commitAll, git, serveRepository } from '@/test/fixtures/git-host';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { folderContents } from '../contents/folder-contents';
import type { InspectContext } from '../inspect-context';
import { collectRepository } from './collect-repository';
import { matchSource } from './match-source';

type Reply = [status: number, body?: unknown, headers?: Record<string, string>];

function contextFor(claimed: object, sources: object, more: object = {}): InspectContext {
  const release = { type: 'npm', name: 'mailer', version: '1.0.0', repository: { directory: null, ...claimed } };
  return {
    subject: { settings: { source: { type: 'npm', name: 'mailer' } } },
    artifact: { hash: 'sha512-x' },
    options: { cacheDir: folderWith(), timeoutMs: 20_000, allowedRanges: ['0.0.0.0/0'], surface: 'cli', sources },
    part: async (part: string) => (part === 'release' ? release : { notApplicable: 'Not compared.' }),
    cached: (_part: string, _key: unknown, _age: number, collect: () => unknown) => collect(),
    ...more,
  } as unknown as InspectContext;
}

describe('a repository’s signals', () => {
  const daysAgo = (days: number) => new Date(Date.now() - days * DAY).toISOString();
  const REPO = '/repos/team/mailer';
  const about = { full_name: 'team/mailer', archived: false, default_branch: 'main' };
  const issues = (comments: number) => Array(3).fill({ state: 'open', comments, created_at: daysAgo(40) });
  const advisory = (patched_versions: string | null) => ({
    ...{ ghsa_id: 'GHSA-0000', published_at: daysAgo(90) },
    vulnerabilities: [{ patched_versions }],
  });
  const WELL_KEPT: Record<string, Reply> = {
    [REPO]: [200, about],
    [`${REPO}/contents`]: [200, [{ name: '.github' }]],
    [`${REPO}/contents/.github`]: [200, [{ name: 'SECURITY.md' }]],
    [`${REPO}/releases`]: [200, [{ draft: false, published_at: daysAgo(9) }]],
    [`${REPO}/issues`]: [200, issues(2)],
    [`${REPO}/security-advisories`]: [200, [advisory('1.0.0')]],
    [`${REPO}/branches/main`]: [200, { protected: false }],
    [`${REPO}/rules/branches/main`]: [200, [{ type: 'pull_request' }]],
    '/projects/github.com/team/mailer': [200, { score: 7.5, checks: [] }],
  };

  async function serve(
    replies: Record<string, Reply | Reply[]>,
    { url = 'https://github.com/team/mailer', off = [''] } = {},
  ) {
    const asked: { route: string; authorization?: string }[] = [];
    const { origin } = await closedAfterTest(
      listenOnLoopback((request, response) => {
        const route = request.url!.split('?')[0]!;
        asked.push({ route, authorization: request.headers.authorization });
        const reply = { ...WELL_KEPT, ...replies }[route] ?? [404];
        const [status, body = {}, headers = {}] = (Array.isArray(reply[0]) ? reply.shift() : reply) as Reply;
        const link = headers.next && `<${origin}${headers.next}>; rel="next"`;
        response.writeHead(status, { ...headers, ...(link && { link }) }).end(JSON.stringify(body));
      }),
    );
    const context = contextFor(
      { url },
      { off, urls: { github: origin, scorecard: `${origin}/` }, githubToken: 'made-up' },
    );
    const collect = async () => (await collectRepository(context)) as Repository;
    return { asked, collect };
  }
  const judge = (repository: Repository) =>
    [repositoryOwnership, maintenance, scorecard].map((rule) => rule.check({ repository } as never));
  const saying = (answer: string, { signals }: Repository) =>
    Object.entries(signals).flatMap(([name, signal]) => (signal.answer === answer ? name : []));

  it('pass when it is well kept, are asked for once, and send the token to GitHub alone', async () => {
    const { asked, collect } = await serve({});
    expect(judge(await collect())).toEqual([[], [], []]);
    expect(asked.every(({ route, authorization }) => route.startsWith('/repos') === Boolean(authorization))).toBe(true);
    asked.length = 0;
    expect(saying('yes', await collect())).toHaveLength(9);
    expect(asked).toEqual([]);
  });

  it.each<[string, Record<string, Reply | Reply[]>, string[]]>([
    ['missing', { [REPO]: [404] }, ['exists']],
    ['archived', { [REPO]: [200, { ...about, archived: true }] }, ['notArchived']],
    ['ignored issues', { [`${REPO}/issues`]: [200, issues(0)] }, ['issues']],
    ['only pull requests', { [`${REPO}/issues`]: [200, issues(0).map((one) => ({ ...one, pull_request: {} }))] }, []],
    ['no policy', { [`${REPO}/contents`]: [200, []] }, ['securityPolicy']],
    [
      'its owner’s policy',
      { [`${REPO}/contents`]: [200, []], '/repos/team/.github/contents': [200, [{ name: 'security.md' }]] },
      [],
    ],
    ['no rules', { [`${REPO}/rules/branches/main`]: [200, []] }, ['protectedBranch']],
    ['empty lists', { [`${REPO}/releases`]: [200, []], [`${REPO}/security-advisories`]: [200, []] }, []],
    [
      'an unfixed advisory on page two',
      { [`${REPO}/security-advisories`]: [200, [advisory('1')], { next: '/more' }], '/more': [200, [advisory(null)]] },
      ['securityFixes'],
    ],
    [
      'a low score, after a short wait',
      {
        '/projects/github.com/team/mailer': [
          [429, {}, { 'retry-after': '0' }],
          [200, { score: 2 }],
        ],
      },
      ['scorecard'],
    ],
  ])('%s', async (_what, replies, failing) => {
    const repository = await (await serve(replies)).collect();
    expect(saying('no', repository)).toEqual(failing);
    expect(JSON.stringify(judge(repository)).match(/(?<="repository:)\w+/g) ?? []).toEqual(failing);
  });

  it.each([
    ['team/old', []],
    ['founder/mailer', ['sameOwner']],
  ])('follow a move from %s', async (old, failing) => {
    const { collect } = await serve(
      { [`/repos/${old}`]: [301, {}, { location: REPO }] },
      { url: `https://github.com/${old}` },
    );
    const repository = await collect();
    expect([saying('no', repository), saying('unknown', repository)]).toEqual([failing, []]);
  });

  it.each<[Reply, RegExp, number]>([
    [[403, {}, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '9999999999' }], /rate limit/, 1],
    [[403, { message: 'A secondary rate limit' }], /rate limit/, 1],
    [[401], /GATEHOUSE_GITHUB_TOKEN/, 1],
    [[502], /HTTP 502/, 2],
    [[200, 'a login page'], /could not be read/, 2],
  ])('are unknown after %j', async (reply, reason, requests) => {
    const { asked, collect } = await serve({ [REPO]: reply }, { off: ['scorecard'] });
    await collect();
    const skipped = { skipped: expect.stringMatching(reason) };
    expect(judge(await collect())).toEqual([skipped, skipped, { notApplicable: 'Turned off: OpenSSF Scorecard.' }]);
    expect(asked).toHaveLength(requests);
  });

  it('leave a gap when one answer fails, and are unknown on another forge', async () => {
    const partial = await (await serve({ [`${REPO}/branches/main`]: [403] })).collect();
    expect(judge(partial)[1]).toEqual({ findings: [], gap: expect.stringContaining('Protected default branch') });
    const { asked, collect } = await serve({}, { url: 'https://git.example.test/team/mailer' });
    expect([saying('unknown', await collect()).length, asked]).toEqual([9, []]);
  });
});

describe('a package’s tagged source', () => {
  afterEach(() => void vi.unstubAllEnvs());

  async function serveSource() {
    const files = { 'package.json': '{"name":"mailer"}', 'index.js': 'export {};' };
    const cwd = folderWith(files);
    git(cwd, 'tag', 'v1.0.0', commitAll(cwd));
    const asked: string[] = [];
    const { origin, server } = await closedAfterTest(serveRepository(cwd));
    server.on('request', (request) => asked.push(request.url!));
    const contents = () => folderContents(folderWith({ ...files, 'index.js': 'import "node:net";' }));
    const match = (commit: string | null) =>
      matchSource(contextFor({ url: `${origin}/notes`, commit }, { off: [] }, { contents }));
    return { origin, asked, match };
  }

  it('is found by its tag when the named commit was never pushed', async () => {
    const { origin, match } = await serveSource();
    vi.stubEnv('npm_config_registry', origin);
    expect(await match('1'.repeat(40))).toMatchObject({
      compared: { tag: 'v1.0.0', files: [{ path: 'index.js', isCode: true }, { origin: 'identical' }] },
    });
  });

  it('is not fetched from an internal address when the registry is elsewhere', async () => {
    const { asked, match } = await serveSource();
    vi.stubEnv('npm_config_registry', 'http://127.0.0.2:1/');
    await expect(match(null)).rejects.toThrow(/an internal address/);
    expect(asked).toEqual([]);
  });
});
