import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { withConnection } from '@/lib/platform/postgres-connection';
import { typescriptArgs } from '@/test/launcher/typescript-args';
import { inspectProcess } from '../processes';
import { startCluster } from './cluster';
import { describePostgres } from './describe';
import { checkIntegrity } from './downloads';
import { findInstalled } from './installed';
import { clusterLayout, clusterNeed } from './layout';
import { recordedPostmaster, runningClusterUrl } from './running';

// mkdtemp makes it 0700: as root, the account that runs PostgreSQL cannot pass through it.
const closedFolder = mkdtempSync(join(tmpdir(), 'gatehouse-cluster-'));
const dataDir = join(closedFolder, 'data földer');
const layout = clusterLayout(dataDir);
const patiently = { timeout: 30_000 };

afterEach(() => void vi.unstubAllEnvs());
afterAll(() => rmSync(closedFolder, { recursive: true }));

const query = async (url: string, sql: string) => (await withConnection(url, (client) => client.query(sql))).rows;

async function start() {
  const cluster = await startCluster(dataDir, { durable: false });
  onTestFinished(cluster.stop);
  return cluster;
}

test('a new cluster is private and in UTF-8, and leaves the folders above it closed', async () => {
  mkdirSync(join(layout.home, 'draft', 'left-by-an-interrupted-start'), { recursive: true });
  const { url } = await start();
  expect(
    await query(
      url,
      `SELECT current_setting('listen_addresses') AS addresses, current_setting('unix_socket_directories') AS sockets,
              current_setting('server_encoding') AS encoding, lower('É') AS folded`,
    ),
  ).toEqual([{ addresses: '127.0.0.1', sockets: '', encoding: 'UTF8', folded: 'é' }]);
  await expect(query(url.replace(/:[^:]+@/, ':password@'), 'SELECT 1')).rejects.toThrow('authentication failed');
  expect(statSync(closedFolder).mode & 0o777).toBe(0o700);
  expect(statSync(layout.passwordFile).mode & 0o777).toBe(0o600);
});

test('others find it while it runs, and its data outlasts a stop', async () => {
  const first = await start();
  await query(first.url, `CREATE TABLE kept AS SELECT 'row' AS value`);
  expect(await runningClusterUrl(dataDir)).toBe(first.url);
  await first.stop();
  expect(await runningClusterUrl(dataDir)).toBeNull();
  expect(await query((await start()).url, 'SELECT value FROM kept')).toEqual([{ value: 'row' }]);
});

test('a server that is killed comes back at the same address', async () => {
  const { url } = await start();
  const { pid } = recordedPostmaster(layout)!;
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => runningClusterUrl(dataDir), patiently).toBe(url);
  expect(recordedPostmaster(layout)!.pid).not.toBe(pid);
});

test('the server stops by itself when its launcher is killed', async () => {
  const code = `await (await import('@/cli/launcher/postgres/cluster')).startCluster(process.argv[1]); console.log('up')`;
  const launcher = spawn(process.execPath, [...typescriptArgs(code), dataDir], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  await once(launcher.stdout, 'data');
  const { pid } = recordedPostmaster(layout)!;
  launcher.kill('SIGKILL');
  await expect.poll(() => inspectProcess(pid), patiently).toBeNull();
});

test('a pid file that names some other process is cleared, and that process is left alone', async () => {
  const first = await start();
  const recorded = readFileSync(layout.pidFile, 'utf8');
  await first.stop();
  const bystander = spawn('sleep', ['60'], { ...clusterNeed(layout).account, cwd: '/' });
  onTestFinished(() => void bystander.kill());
  writeFileSync(layout.pidFile, recorded.replace(/^\d+/, `${bystander.pid}`));
  expect(await query((await start()).url, 'SELECT 1 AS one')).toEqual([{ one: 1 }]);
  expect(inspectProcess(bystander.pid!)).not.toBeNull();
});

test('an existing cluster is never given another major version', async () => {
  await (await start()).stop();
  const need = clusterNeed(layout);
  const { folder, major } = findInstalled(need)!;
  expect(major).toBe(need.major);
  vi.stubEnv('GATEHOUSE_POSTGRES_BIN', folder);
  expect(() => findInstalled({ ...need, major: 9 })).toThrow(/holds PostgreSQL \d+.*bin folder of PostgreSQL 9/);
  vi.stubEnv('GATEHOUSE_POSTGRES_BIN', '');
  expect(findInstalled({ ...need, major: 9 })).toBeNull();
});

test('the description says what a start would use, or what is wrong', async () => {
  const { url } = await start();
  vi.stubEnv('GATEHOUSE_DATA_DIR', dataDir);
  vi.stubEnv('DATABASE_URL', '');
  expect(await describePostgres()).toEqual({
    ok: true,
    detail: expect.stringMatching(/^PostgreSQL \d+ in /),
    fix: null,
  });
  vi.stubEnv('GATEHOUSE_POSTGRES_BIN', closedFolder);
  expect(await describePostgres()).toMatchObject({ ok: false, fix: expect.stringContaining('GATEHOUSE_POSTGRES_BIN') });
  vi.stubEnv('DATABASE_URL', url);
  expect(await describePostgres()).toMatchObject({ ok: true, detail: expect.stringContaining('from DATABASE_URL') });
});

test('a download with another hash is refused', () => {
  const tarball = join(closedFolder, 'postgres.tgz');
  writeFileSync(tarball, 'not the pinned bytes');
  expect(() => checkIntegrity(tarball, 'sha512-AAAA')).toThrow('postgres.tgz does not have the pinned hash');
});
