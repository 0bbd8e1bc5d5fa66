import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { GITHUB_TOKEN, targetsOf } from '@/test/import/samples';
import { IMPORT_LIMITS } from './limits';
import { readTarget } from './read-target';

const folder = mkdtempSync(path.join(tmpdir(), 'gatehouse-import-'));
afterAll(() => rmSync(folder, { recursive: true }));

describe('readTarget', () => {
  it.each(['https://example.test/mcp', 'npm:@example/notes@^1.2', 'pypi:notes@1.0', 'oci:notes:1'])(
    'reads %s',
    async (target) => {
      expect(Object.values(targetsOf(await readTarget(target)))).toEqual([target]);
    },
  );

  it('gives a folder its absolute path', async () => {
    const { servers } = await readTarget(path.relative('.', folder));
    expect(servers).toMatchObject([
      { name: path.basename(folder), settings: { source: { type: 'folder', path: folder } } },
    ]);
  });

  it('runs local commands in the config’s project', async () => {
    const file = path.join(folder, '.vscode', 'mcp.json');
    mkdirSync(path.dirname(file));
    const servers = { a: { command: 'node', args: ['${workspaceFolder}/a.js'] }, b: { command: 'srv', cwd: 'b' } };
    await writeFile(file, JSON.stringify({ servers }));
    expect((await readTarget(file)).servers).toMatchObject([
      { settings: { source: { args: [`${folder}/a.js`], cwd: folder } }, warnings: [] },
      { settings: { source: { cwd: path.join(folder, 'b') } } },
    ]);
  });

  it('does not take the home folder for a project', async () => {
    vi.stubEnv('HOME', folder);
    onTestFinished(() => void vi.unstubAllEnvs());
    const file = path.join(folder, '.claude.json');
    await writeFile(file, JSON.stringify({ mcpServers: { a: { command: 'srv' } } }));
    expect((await readTarget(file)).servers[0]!.settings.source).toMatchObject({ cwd: null });
  });

  it('reads a pipe', async () => {
    const pipe = path.join(folder, 'piped');
    execFileSync('mkfifo', [pipe]);
    const [result] = await Promise.all([readTarget(pipe), writeFile(pipe, '{"tools": []}')]);
    expect(targetsOf(result)).toEqual({ piped: 'saved catalogue' });
  });

  it('refuses a file past the limit, by name', async () => {
    const file = path.join(folder, 'large.json');
    await writeFile(file, Buffer.alloc(IMPORT_LIMITS.bytes + 1));
    await expect(readTarget(file)).rejects.toMatchObject({
      code: 'too-large',
      message: expect.stringContaining('large.json'),
    });
  });

  it('suggests npm: only for what looks like a package', async () => {
    await expect(readTarget('@example/notes@1')).rejects.toThrow('write npm:@example/notes@1');
    await expect(readTarget('missing.json')).rejects.toThrow('missing.json: no such file or folder. Give a file');
  });

  it('keeps a secret out of the error for an address with no scheme', async () => {
    await expect(readTarget(`example.test/mcp?key=${GITHUB_TOKEN}`)).rejects.toThrow('key={secret:KEY}: no such file');
  });
});
