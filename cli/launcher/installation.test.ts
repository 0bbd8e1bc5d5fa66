import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { keyCommand } from '../commands/key';
import { resetPasswordCommand } from '../commands/reset-password';
import { sweepCommand } from '../commands/sweep';
import { trailCommand } from '../commands/trail';
import { clusterLayout } from './postgres/layout';

test('commands make neither a database nor a key in a folder that lacks them', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'gatehouse-installation-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  vi.stubEnv('DATABASE_URL', '');
  vi.stubEnv('GATEHOUSE_KEY', '');
  const run = (command: typeof sweepCommand, ...args: string[]) =>
    command().parseAsync([...args, '--data-dir', dataDir], { from: 'user' });

  await expect(run(sweepCommand)).rejects.toThrow('There is no database');
  await expect(run(resetPasswordCommand, 'admin@example.test')).rejects.toThrow('There is no database');
  vi.stubEnv('GATEHOUSE_KEY', 'k'.repeat(32));
  await expect(run(keyCommand, 'status')).rejects.toThrow('There is no database');
  await expect(run(keyCommand, 'rotate')).rejects.toThrow('There is no database');
  expect(readdirSync(dataDir)).toEqual([]);

  vi.stubEnv('GATEHOUSE_KEY', '');
  mkdirSync(clusterLayout(dataDir).data, { recursive: true });
  await expect(run(sweepCommand)).rejects.toThrow('There is no encryption.key');
  await expect(run(trailCommand, 'verify')).rejects.toThrow('There is no encryption.key');
  expect(readdirSync(dataDir)).toEqual(['postgres']);
});
