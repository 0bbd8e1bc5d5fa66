import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, it, vi, onTestFinished } from 'vitest';
import { parseInput } from '@/lib/audit/import/parse-input';
import { closedAfterTest, collectFrom, folderWith, tool, toolsOf } from '@/test/fixtures/collecting';
import { commitAll, git, serveRepository } from '@/test/fixtures/git-host';
import { inspectOptions } from '@/test/fixtures/inspect-options';
import { githubToken, leaksOf } from '@/test/fixtures/leaks';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { stdioServerSource } from '@/test/fixtures/stdio-server';
import { fetchRepository, NotInRepository } from './fetch-repository';

const url = 'https://git.example.test/team/notes.git';

it.each([
  [`git:${url}`, null, null],
  [`git:${url}#v1.0:servers/notes/`, 'v1.0', 'servers/notes'],
  [`git+${url}#main`, 'main', null],
  [`git+${url}@v2#subdirectory=src`, 'v2', 'src'],
])('reads the target %s', (target, ref, directory) => {
  expect(parseInput(target).servers[0]?.settings.source).toEqual({ type: 'git', url, ref, directory, args: [] });
});

it.each([
  'git:file:///srv/notes',
  'git+ssh://git.example.test/a',
  'git@git.example.test:a/b',
  `git:${url}#-x`,
  `git:${url}#a:../b`,
])('refuses %s', (target) => expect(() => parseInput(target)).toThrow('Write '));

it('runs a private repository at a pinned commit, and searches its history', async () => {
  const folder = folderWith({
    'notes/server.cjs': stdioServerSource({ tools: [tool('first')] }),
    'notes/old.txt': githubToken('a'),
  });
  const first = commitAll(folder);
  git(folder, 'tag', '-am', 'Release', 'v1');
  writeFileSync(`${folder}/notes/server.cjs`, stdioServerSource({ tools: [tool('second')] }));
  writeFileSync(`${folder}/notes/old.txt`, '');
  const second = commitAll(folder);
  const token = githubToken('login');
  const locked = await closedAfterTest(serveRepository(folder, `Basic ${btoa(`ci:${token}`)}`));
  const [server] = parseInput(`git:${locked.origin.replace('//', `//ci:${token}@`)}/notes.git#v1:notes`).servers;
  const { source } = server!.settings;
  expect(JSON.stringify(source)).not.toContain(token);

  const given = { ...server!.credentials, cacheDir: folderWith() };
  const tagged = await collectFrom(source, given);
  expect(toolsOf(tagged)).toEqual([tool('first')]);
  expect(tagged.snapshot?.artifact).toMatchObject({ type: 'git', hash: first });
  const pinned = await collectFrom({ ...source, ref: 'main' }, { ...given, pinnedCommit: first });
  expect(pinned.snapshot?.artifact).toEqual(tagged.snapshot?.artifact);
  const anonymous = { ...source, url: `${locked.origin}/notes.git`, ref: first };
  expect((await collectFrom(anonymous, { cacheDir: given.cacheDir })).failure?.code).toBe('needs-credentials');

  const open = await closedAfterTest(serveRepository(folder));
  const { files, history } = await leaksOf({ ...source, url: `${open.origin}/notes.git`, ref: second });
  expect(files.leaks).toEqual([]);
  expect(history).toMatchObject({ gaps: [], leaks: [{ revision: first, place: { file: 'old.txt' } }] });
});

it('copies files as stored, whatever the repository or this machine asks for, and within the guard', async () => {
  const folder = folderWith({ '.gitattributes': '* filter=mark ident\n', 'a.txt': '$Id$' });
  symlinkSync('../outside', `${folder}/link`);
  commitAll(folder);
  const host = await closedAfterTest(serveRepository(folder));
  const ambient = folderWith({ config: `[filter "mark"]\nsmudge = touch ${folder}/ran\n[protocol]\nversion = 9\n` });
  vi.stubEnv('GIT_CONFIG_GLOBAL', `${ambient}/config`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const movedTo = async (origin: string) => {
    const moved = await closedAfterTest(
      listenOnLoopback(({ url, method }, response) =>
        response
          .writeHead(method === 'GET' ? 301 : 404, { location: origin + url!.replace('/old', '/notes.git') })
          .end(),
      ),
    );
    return `${moved.origin}/old`;
  };
  const fetch = (url: string, more = {}, ref: string | null = null) =>
    fetchRepository({ url, ref }, { ...inspectOptions(), ...more });

  const contents = await (await fetch(await movedTo(host.origin))).contents();
  expect(String(await contents.read('a.txt'))).toBe('$Id$');
  expect(contents.omitted).toMatchObject([{ path: 'link' }]);
  expect(existsSync(`${folder}/ran`)).toBe(false);

  const reached = vi.fn();
  const other = await closedAfterTest(listenOnLoopback(reached, '127.0.0.2'));
  await expect(fetch(await movedTo(other.origin))).rejects.toMatchObject({ code: 'address-refused' });
  expect(reached).not.toHaveBeenCalled();
  const direct = `${host.origin}/notes.git`;
  await expect(fetch(direct, { maxBytes: 300 })).rejects.toMatchObject({ code: 'too-large' });
  await expect(fetch(direct, {}, 'v9')).rejects.toBeInstanceOf(NotInRepository);
  await expect(fetch(direct, {}, '1'.repeat(40))).rejects.toBeInstanceOf(NotInRepository);
});
