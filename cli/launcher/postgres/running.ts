import { readFileSync, rmSync } from 'node:fs';
import { AppError } from '@/lib/platform/errors';
import { withConnection } from '@/lib/platform/postgres-connection';
import { eventually, inspectProcess, signalProcess } from '../processes';
import { clusterLayout, clusterUrl, type ClusterLayout } from './layout';

const STARTING_OR_STOPPING = '57P03';

interface Postmaster {
  pid: number;
  port: number;
  ready: boolean;
}

/** What postmaster.pid says, if it names a live PostgreSQL. After a reboot that may be somebody else's. */
export function recordedPostmaster({ pidFile }: ClusterLayout): Postmaster | null {
  let lines: string[];
  try {
    lines = readFileSync(pidFile, 'utf8').split('\n');
  } catch {
    return null;
  }
  const pid = Number(lines[0]);
  if (!(pid > 0) || inspectProcess(pid)?.name !== 'postgres') return null;
  return { pid, port: Number(lines[3]), ready: lines[7]?.trim() === 'ready' };
}

async function knock(url: string): Promise<'open' | 'busy' | 'closed'> {
  try {
    return await withConnection(url, async () => 'open' as const);
  } catch (error) {
    return (error as { code?: string }).code === STARTING_OR_STOPPING ? 'busy' : 'closed';
  }
}

/** The address of the data folder's database, if it is up. */
export async function runningClusterUrl(dataDir: string): Promise<string | null> {
  const layout = clusterLayout(dataDir);
  const postmaster = recordedPostmaster(layout);
  if (!postmaster?.ready) return null;
  const url = clusterUrl(layout, postmaster.port);
  return (await knock(url)) === 'open' ? url : null;
}

/** Clears up after a launcher that was killed. A server is only signalled once it has accepted our password. */
export async function clearLeftovers(layout: ClusterLayout): Promise<void> {
  const cleared = await eventually(async () => {
    const postmaster = recordedPostmaster(layout);
    if (!postmaster) return true;
    const answer = await knock(clusterUrl(layout, postmaster.port, 'postgres'));
    if (answer === 'open') signalProcess(postmaster.pid, 'SIGINT');
    return answer === 'closed';
  }, 60_000);
  if (!cleared) {
    throw new AppError('unavailable', `An earlier PostgreSQL is still using ${layout.data}. Stop it and start again.`);
  }
  // PostgreSQL takes a zombie or a reused process id for a live server. Its shared memory check still guards the data.
  rmSync(layout.pidFile, { force: true });
}
