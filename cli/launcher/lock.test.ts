import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { typescriptArgs } from '@/test/launcher/typescript-args';
import { tryLock } from './lock';
import { run } from './processes';

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'gatehouse-lock-'))));
afterEach(() => rmSync(folder, { recursive: true }));

test('a held lock names its holder until it is released', async () => {
  const first = await tryLock(folder, 'portal');
  expect(await tryLock(folder, 'command')).toMatchObject({ holder: { purpose: 'portal', pid: process.pid } });
  if ('release' in first) first.release();
  expect(await tryLock(folder, 'command')).toHaveProperty('release');
});

test('the claim of an ended process does not count, even when its id is in use again', async () => {
  writeFileSync(join(folder, `portal.${process.pid}.1`), '');
  expect(await tryLock(folder, 'command')).toHaveProperty('release');
  expect(readdirSync(folder)).toHaveLength(1);
});

test('racing processes take turns', async () => {
  const args = typescriptArgs(`
    const [{ withLock }, fs] = await Promise.all([import('@/cli/launcher/lock'), import('node:fs/promises')]);
    for (let turn = 0; turn < 30; turn += 1) {
      await withLock(process.argv[1], 'turn', async () => {
        await fs.mkdir(process.argv[1] + '/inside');
        await new Promise((resolve) => setTimeout(resolve, 5));
        await fs.rmdir(process.argv[1] + '/inside');
      });
    }`);
  await Promise.all([1, 2, 3].map(() => run('A contender', process.execPath, [...args, folder])));
  expect(readdirSync(folder)).toEqual([]);
});
