import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { importPreviewSchema } from '@/lib/audit/import/preview';
import { GITHUB_TOKEN } from '@/test/import/samples';

const config = JSON.stringify({
  mcpServers: { 'no\u202etes': { command: 'npx notes@1', env: { NOTES_TOKEN: GITHUB_TOKEN } }, broken: {} },
});

function dryRun(input: string, ...flags: string[]) {
  const args = ['--import', 'tsx', 'cli/main.ts', 'import', '/dev/stdin', '--dry-run', ...flags];
  return spawnSync(process.execPath, args, { input, encoding: 'utf8' });
}

describe('gatehouse import --dry-run', () => {
  it('prints servers, warnings and problems as safe text, and succeeds', () => {
    const { status, stdout, stderr } = dryRun(config);
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /npm:notes@1\n {2}variables: NOTES_TOKEN\n {2}warning: A secret[^]*broken: It has no command/,
    );
    expect(stdout + stderr).not.toMatch(new RegExp(`\u202e|${GITHUB_TOKEN}`));
  });

  it('prints JSON', () => {
    const { stdout } = dryRun(config, '--format', 'json');
    expect(importPreviewSchema.parse(JSON.parse(stdout))).toMatchObject({
      servers: [{ target: 'npm:notes@1', envNames: ['NOTES_TOKEN'], tools: null }],
      problems: [{ entry: 'broken' }],
    });
    expect(stdout).not.toContain(GITHUB_TOKEN);
  });

  it('exits with 2 when there is no server', () => {
    expect(dryRun('{}')).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('mcpServers') });
  });
});
