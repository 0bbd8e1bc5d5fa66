import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { demoDataDir, refuseDemoFolder } from './folder';
import { isolateDemo } from './isolate';
import { claimDemoFolder } from './run-demo';

let folder: string;

beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'gatehouse-demo-'))));
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

test('the demo’s folder is beside the real one, unless one is given', () => {
  vi.stubEnv('GATEHOUSE_DATA_DIR', `${folder}/`);
  expect(demoDataDir()).toBe(`${folder}-demo`);
  expect(demoDataDir(folder)).toBe(folder);
});

test.each([
  ['database', () => mkdirSync(join(folder, 'postgres'))],
  ['key', () => writeFileSync(join(folder, 'encryption.key'), '')],
])('a folder with a real %s is refused, and left as it was', (_, install) => {
  install();
  expect(() => demoDataDir(folder)).toThrow(/real installation.*--data-dir/);
  expect(readdirSync(folder)).toHaveLength(1);
  expect(() => refuseDemoFolder(folder)).not.toThrow();
});

test('a demo that was interrupted starts over, and never starts as a real installation', () => {
  expect(claimDemoFolder(folder)).toBe(true);
  mkdirSync(join(folder, 'postgres'));
  expect(claimDemoFolder(demoDataDir(folder))).toBe(true);
  expect(() => refuseDemoFolder(folder)).toThrow(/holds the demo.*Add --demo/);
});

test('a real installation’s settings are dropped by name, and no outside source is asked', () => {
  const said = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const names = ['DATABASE_URL', 'REDIS_URL', 'GATEHOUSE_KEY', 'GATEHOUSE_MODEL_URL', 'GATEHOUSE_OIDC_ISSUER'];
  for (const name of [...names, 'GATEHOUSE_SOURCES_OFF']) vi.stubEnv(name, 'real-value');
  isolateDemo('localhost');
  expect(names.map((name) => process.env[name]).join('')).toBe('');
  expect(process.env.GATEHOUSE_SOURCES_OFF).toBe('all');
  expect(String(said.mock.calls)).toMatch(/ignores DATABASE_URL, REDIS_URL/);
  expect(String(said.mock.calls)).not.toContain('real-value');
});

test.each(['0.0.0.0', '::', '0', '192.0.2.7', 'gatehouse.example.test'])('it refuses to listen on %s', (host) => {
  expect(() => isolateDemo(host)).toThrow(/only on loopback/);
});
