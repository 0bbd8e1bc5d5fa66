import {
  chmodSync,
  closeSync,
  existsSync,
  lchownSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { AppError } from '@/lib/platform/errors';
import { withConnection } from '@/lib/platform/postgres-connection';
import { freePort } from '../ports';
import { eventually, run, startChild, type Child } from '../processes';
import { supervise } from '../supervise';
import { accountFor, runAs, type Account } from './account';
import { clusterLayout, clusterNeed, clusterPassword, clusterUrl, SUPERUSER, type ClusterLayout } from './layout';
import { obtainBinaries } from './obtain';
import { clearLeftovers, recordedPostmaster } from './running';

export interface Cluster {
  url: string;
  stop(): Promise<void>;
}

interface Installation {
  layout: ClusterLayout;
  bin: string;
  account: Account | null;
}

const SETTINGS = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  // Compiling costs more than it saves on queries as short as the portal's.
  jit: 'off',
  // Taken only as it is used. The indexes of a large fleet outgrow the default.
  shared_buffers: '512MB',
  log_checkpoints: 'off',
};

/**
 * The cluster's home as PostgreSQL's programs name it. Root hands it over as an open descriptor, which works even
 * when the account may not pass through the folders above it.
 */
function homeAsSeen({ layout, account }: Installation): string {
  return account && process.platform === 'linux' ? '/proc/self/fd/3' : layout.home;
}

async function claimHome({ layout, account }: Installation): Promise<void> {
  mkdirSync(layout.home, { recursive: true, mode: 0o700 });
  if (account && statSync(layout.home).uid !== account.uid) {
    await run('Handing the database folder over', 'chown', ['-hR', `${account.uid}:${account.gid}`, layout.home]);
  }
  // A restored copy often has wider permissions, which PostgreSQL refuses.
  if (existsSync(layout.data)) chmodSync(layout.data, 0o700);
}

/** Works in a draft folder, so that an interrupted first start leaves no half-made cluster. */
async function initialise(installation: Installation, durable: boolean): Promise<void> {
  const { layout, bin, account } = installation;
  const [draft, passwordFile] = [join(layout.home, 'draft'), join(layout.home, 'draft.password')];
  for (const leftover of [draft, passwordFile]) rmSync(leftover, { recursive: true, force: true });
  writeFileSync(passwordFile, clusterPassword(layout), { mode: 0o600, flag: 'wx' });
  if (account) lchownSync(passwordFile, account.uid, account.gid);

  const home = openSync(layout.home, 'r');
  const initdb = (locale: string): Promise<string> =>
    run(
      'Creating the database',
      join(bin, 'initdb'),
      [
        `--pgdata=${homeAsSeen(installation)}/draft`,
        `--pwfile=${homeAsSeen(installation)}/draft.password`,
        `--username=${SUPERUSER}`,
        `--locale=${locale}`,
        '--auth=scram-sha-256',
        '--encoding=UTF8',
        ...(durable ? [] : ['--no-sync']),
      ],
      { ...runAs(account), stdio: ['ignore', 'ignore', 'pipe', home] },
    );
  try {
    // Plain C is everywhere, but folds case only in ASCII.
    await initdb(process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8').catch(() => initdb('C'));
    renameSync(draft, layout.data);
  } finally {
    closeSync(home);
    rmSync(passwordFile);
  }
}

async function startServer(installation: Installation, settings: Record<string, string | number>): Promise<Child> {
  const { layout, bin, account } = installation;
  await clearLeftovers(layout);
  if (existsSync(layout.logFile)) renameSync(layout.logFile, `${layout.logFile}.1`);
  const [logFile, home] = [openSync(layout.logFile, 'a', 0o600), openSync(layout.home, 'r')];
  const flags = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  const server = startChild(join(bin, 'postgres'), ['-D', `${homeAsSeen(installation)}/data`, ...flags], {
    ...runAs(account),
    stdio: ['ignore', logFile, logFile, home],
    // PostgreSQL's fast shutdown; SIGTERM would wait for every client to leave.
    stopSignal: 'SIGINT',
    graceSeconds: 60,
  });
  [logFile, home].forEach((descriptor) => closeSync(descriptor));

  let ending: string | undefined;
  void server.ended.then((how) => (ending = how));
  const settled = await eventually(() => Boolean(ending || recordedPostmaster(layout)?.ready), 300_000);
  if (settled && !ending) return server;
  await server.stop();
  const lastLines = readFileSync(layout.logFile, 'utf8').trim().split('\n').slice(-10).join('\n');
  throw new AppError('unavailable', `PostgreSQL did not start (${ending}). From ${layout.logFile}:\n${lastLines}`);
}

function createDatabase(layout: ClusterLayout, port: number): Promise<void> {
  return withConnection(clusterUrl(layout, port, 'postgres'), async (client) => {
    const { rowCount } = await client.query(`SELECT FROM pg_database WHERE datname = 'gatehouse'`);
    if (!rowCount) await client.query('CREATE DATABASE gatehouse');
  });
}

/** Starts the data folder's private PostgreSQL, creating it the first time. The caller must have the folder to itself. */
export async function startCluster(dataDir: string, { durable = true } = {}): Promise<Cluster> {
  const layout = clusterLayout(dataDir);
  const { folder } = await obtainBinaries(clusterNeed(layout));
  // Looked up after the binaries, whose package may have added the postgres account.
  const installation = { layout, bin: folder, account: accountFor(layout.home) };
  await claimHome(installation);
  if (!existsSync(layout.data)) await initialise(installation, durable);

  const port = await freePort();
  const url = clusterUrl(layout, port);
  const settings = { ...SETTINGS, port, ...(durable ? {} : { fsync: 'off', max_connections: 300 }) };
  const service = await supervise('PostgreSQL', () => startServer(installation, settings));
  try {
    await createDatabase(layout, port);
  } catch (error) {
    await service.stop();
    throw error;
  }
  return { url, stop: service.stop };
}
