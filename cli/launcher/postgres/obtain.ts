import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { AppError, messageOf } from '@/lib/platform/errors';
import { withLock } from '../lock';
import { run } from '../processes';
import { aptDistribution, installAdvice, installPackages } from '../system-packages';
import { say } from '../terminal';
import { downloadsFor, type Download } from './downloads';
import { binaryCache, describeNeed, findInstalled, probeBinaries, suits, type Binaries, type Need } from './installed';

function packageFor({ major }: Need): string {
  return major === null ? 'postgresql' : `postgresql-${major}`;
}

/** False only when apt's lists show that the distribution's PostgreSQL is of no use. Empty lists may be out of date. */
function aptMayHave(need: Need): boolean {
  if (!aptDistribution()) return false;
  const [offered, standard] = [packageFor(need), 'postgresql'].map((name) => {
    const { stdout } = spawnSync('apt-cache', ['--no-all-versions', 'show', name], { encoding: 'utf8' });
    return /^Version: (\d+)/m.exec(stdout ?? '')?.[1];
  });
  return offered ? suits(Number(offered), need) : !standard;
}

export function postgresAdvice(need: Need): string {
  if (process.platform === 'darwin') return `Run: brew install postgresql${need.major ? `@${need.major}` : ''}`;
  if (aptMayHave(need)) return installAdvice([packageFor(need)]);
  return `Install ${describeNeed(need)} and set GATEHOUSE_POSTGRES_BIN to its bin folder.`;
}

/** The link that `findInstalled` looks for appears last, so an interrupted download is never used. */
async function install(download: Download, need: Need): Promise<Binaries | null> {
  say(download.notice);
  const folder = join(binaryCache(), `download-${randomUUID()}`);
  try {
    const root = await download.fetch(folder);
    await run('Opening the binaries to the database account', 'chmod', ['-R', 'a+rX', folder]);
    const binaries = probeBinaries(join(root, 'bin'), need.account);
    if (!binaries || !suits(binaries.major, need)) throw new Error('That build does not run on this system.');
    const link = join(binaryCache(), `postgresql-${binaries.major}`);
    rmSync(link, { force: true });
    symlinkSync(root, link);
    return binaries;
  } catch (error) {
    say(messageOf(error));
    rmSync(folder, { recursive: true, force: true });
    return null;
  }
}

async function downloadBinaries(need: Need): Promise<Binaries | null> {
  const cache = binaryCache();
  try {
    if (mkdirSync(cache, { recursive: true })) chmodSync(cache, 0o755);
  } catch (error) {
    say(`There is nowhere to keep a download: ${messageOf(error)}`);
    return null;
  }
  return withLock(join(cache, 'lock'), 'download', async () => {
    let binaries = findInstalled(need);
    for (const download of downloadsFor(need)) binaries ??= await install(download, need);
    return binaries;
  });
}

/** Finds PostgreSQL, or installs it from the most trusted source that works. */
export async function obtainBinaries(need: Need): Promise<Binaries> {
  let binaries = findInstalled(need);
  if (!binaries && aptMayHave(need) && (await installPackages([packageFor(need)], 'for the embedded database'))) {
    binaries = findInstalled(need);
  }
  binaries ??= await downloadBinaries(need);
  if (binaries) return binaries;
  const problem =
    need.major === null
      ? `Gatehouse needs ${describeNeed(need)}, or DATABASE_URL, and could not install it.`
      : `The data folder's database was made by ${describeNeed(need)}. No other version can open it, and it could not be installed.`;
  throw new AppError('unavailable', `${problem}\n${postgresAdvice(need)}`);
}
