import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readEntry } from '@/test/import/samples';
import { splitCommand } from './split-command';

const sourceOf = (command: unknown, args?: string[]) => readEntry({ command, args }).settings.source;

describe('launchers', () => {
  it.each([
    'npx -y @example/notes@1.2 --dir /data',
    'npx --yes --cache /tmp/c -- @example/notes@1.2 --dir /data',
    'bunx --bun @example/notes@1.2 --dir /data',
    'pnpm --silent dlx @example/notes@1.2 --dir /data',
    'yarn dlx @example/notes@1.2 --dir /data',
    'npm exec --yes @example/notes@1.2 -- --dir /data',
    'cmd /c npx @example/notes@1.2 --dir /data',
    'C:\\Windows\\System32\\cmd.exe /d /s /C "npx @example/notes@1.2 --dir /data"',
    '/usr/bin/env -i A=b npx @example/notes@1.2 --dir /data',
    'C:\\Program Files\\nodejs\\npx.cmd @example/notes@1.2 --dir /data',
    '"C:\\Program Files (x86)\\nodejs\\NPX.EXE" @example/notes@1.2 --dir /data',
    '/opt/my tools/bin/npx @example/notes@1.2 --dir /data',
  ])('finds the package in %s', (command) => {
    const args = ['--dir', '/data'];
    expect(sourceOf(command)).toEqual({ type: 'npm', name: '@example/notes', version: '1.2', bin: null, args });
  });

  it('reads a command given as a list, or shared between command and args', () => {
    const expected = sourceOf('npx', ['-y', 'notes', 'My Files']);
    expect(expected).toMatchObject({ name: 'notes', args: ['My Files'] });
    expect(sourceOf(['npx', '-y', 'notes', 'My Files'])).toEqual(expected);
    expect(sourceOf('npx -y', ['notes', 'My Files'])).toEqual(expected);
    expect(sourceOf('cmd', ['/c', 'npx', 'notes', 'My Files'])).toEqual(expected);
  });

  it.each([
    [
      'npx -p notes@2 notes-server -p 80',
      { type: 'npm', name: 'notes', version: '2', bin: 'notes-server', args: ['-p', '80'] },
    ],
    ['uvx --python 3.12 notes@1.0 -v', { type: 'pypi', name: 'notes', version: '1.0', bin: null, args: ['-v'] }],
    ['uv tool run --from notes[cli]==1.0 serve', { type: 'pypi', name: 'notes', extras: ['cli'], bin: 'serve' }],
    ['pipx run --spec notes>=1,<2 serve', { type: 'pypi', name: 'notes', version: '>=1,<2' }],
    ['uvx --from git+https://example.test/notes serve', { type: 'command', command: 'uvx' }],
    ['npx tsx server.ts', { type: 'command', args: ['tsx', 'server.ts'] }],
    ['uv run server.py', { type: 'command', command: 'uv' }],
    ['docker exec -i box serve', { type: 'command', command: 'docker' }],
    ['cd app && node a.js', { type: 'command', command: 'sh', args: ['-c', 'cd app && node a.js'] }],
    ['podman --log-level error container run --init notes', { type: 'oci', image: 'notes', runFlags: ['--init'] }],
  ])('reads %s', (command, source) => expect(sourceOf(command)).toMatchObject(source));

  it('tells a container’s flags from its image and its arguments', () => {
    const flags = '-it --rm -v /a:/b --network host -e A -eB --env=C=1 -ie D --memory=1g';
    expect(readEntry({ command: `docker run ${flags} example.test:5000/notes:1 -e serve` }).settings).toMatchObject({
      source: { image: 'example.test:5000/notes:1', runFlags: flags.split(' '), args: ['-e', 'serve'] },
      envNames: ['A', 'B', 'C', 'D'],
    });
  });

  it('sees the remote server behind mcp-remote', () => {
    const args = [
      '-y',
      'mcp-remote@latest',
      '--header',
      'Team: blue',
      'https://example.test/sse',
      '--transport',
      'sse-only',
    ];
    const server = readEntry({ command: 'npx', args: [...args, '--header', 'Authorization:${AUTH}'] });
    expect(server.settings).toMatchObject({
      source: { type: 'remote', url: 'https://example.test/sse', transport: 'sse' },
      headerNames: ['Team', 'Authorization'],
    });
    expect(server.credentials.headers).toEqual({ Team: 'blue' });
  });

  it('warns that another registry is not followed', () => {
    expect(readEntry({ command: 'npx --registry https://example.test notes' }).warnings[0]).toContain('--registry');
  });

  it.each([
    ['./server', 'package is a path'],
    ['notes.tgz', 'package is a path'],
    ['github:example/notes', 'package is a git repository'],
    ['example/notes', 'package is a git repository'],
    ['git@example.test:a/notes', 'package is a git repository'],
    ['https://example.test/notes', 'package is a URL'],
    ['notes@file:../notes', 'version is a path'],
    ['notes@..', 'version is a path'],
    ['notes@npm:other', 'version is an alias'],
    ['notes@--force', 'version starts with a dash'],
    ['-- --notes', 'package starts with a dash'],
    ['notes@${V}', 'version refers to a variable'],
    ['-y', 'no package'],
  ])('refuses npx %s', (spec, cause) => expect(() => sourceOf(`npx ${spec}`)).toThrow(cause));
});

describe('splitting a command', () => {
  it.each([
    ['node C:\\srv\\new\\a.js \\\\host\\share', ['node', 'C:\\srv\\new\\a.js', '\\\\host\\share']],
    ['node "C:\\My Files\\" C:\\data\\ b', ['node', 'C:\\My Files\\', 'C:\\data\\', 'b']],
    ["node C:\\O'Neil\\a.js", ['node', "C:\\O'Neil\\a.js"]],
    ['node my\\ file.js "a \\"b\\"" \'\'', ['node', 'my file.js', 'a "b"', '']],
    ['/Applications/My Notes.app/Contents/MacOS/notes', ['/Applications/My Notes.app/Contents/MacOS/notes']],
    ['C:\\My Tools\\notes server.exe stdio', ['C:\\My Tools\\notes server.exe', 'stdio']],
    ['/usr/bin/python3 src/a.py', ['/usr/bin/python3', 'src/a.py']],
    ['/opt/notes stdio', ['/opt/notes', 'stdio']],
    ['srv $(echo a) ~ * $HOME', ['srv', '$(echo a)', '~', '*', '$HOME']],
  ])('splits %s', (text, words) => expect(splitCommand(text).words).toEqual(words));

  it('gives back any words that were quoted for a shell', () => {
    fc.assert(
      fc.property(fc.array(fc.string()), (words) => {
        const quoted = words.map((word) => `'${word.replaceAll("'", `'"'"'`)}'`);
        expect(splitCommand(`srv ${quoted.join(' ')}`)).toMatchObject({ words: ['srv', ...words], needsShell: false });
      }),
      { seed: 11, numRuns: 500 },
    );
  });
});
