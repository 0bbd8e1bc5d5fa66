import { execFile } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { chmod, chown, cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { ancestorsOf, isWithin, realPathOf } from '../paths';
import { startedByRoot, UNPRIVILEGED_ID, type Mount, type SandboxSpec } from './spec';

const CAP_SYS_ADMIN = 1 << 21;
/** Beyond this, one copy of the whole mount is simpler than a mount for each part. */
const MAX_CLOSED_PARTS = 50;

/** Whether the user that root's servers run as can get to the path. */
export function isReachableByOthers(file: string): boolean {
  return ancestorsOf(file).every((folder) => {
    const { mode, gid } = statSync(folder);
    return mode & (gid === UNPRIVILEGED_ID ? 0o010 : 0o001);
  });
}

/** Root in a container often may not mount. */
function mayMount(): boolean {
  const effective = /^CapEff:.*(\w{8})$/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
  return (Number.parseInt(effective, 16) & CAP_SYS_ADMIN) !== 0;
}

export async function changeOwner(folder: string, id: number): Promise<void> {
  await promisify(execFile)('chown', ['-hR', `${id}:${id}`, folder]);
}

/** A new folder that the sandbox's user can get to, whoever started Gatehouse. */
export async function makeStagingFolder(): Promise<string> {
  const usual = realPathOf(tmpdir());
  const parent = usual && (!startedByRoot() || isReachableByOthers(path.join(usual, 'any'))) ? usual : '/tmp';
  const folder = await mkdtemp(path.join(parent, 'gatehouse-sandbox-'));
  if (startedByRoot()) {
    await chown(folder, 0, UNPRIVILEGED_ID);
    await chmod(folder, 0o710);
  }
  return folder;
}

function partsToCopy(mount: Mount): string[] {
  const closed = mount.closed ?? [];
  const whole = closed.length > MAX_CLOSED_PARTS || (!isReachableByOthers(mount.source) && !mayMount());
  return whole ? [mount.source] : closed;
}

/**
 * Root's servers run as another user, who cannot read root's private files. For as long as `work` takes, those are
 * replaced by copies that this user owns. The originals are never changed.
 */
export async function withStagedMounts<T>(spec: SandboxSpec, work: (staged: SandboxSpec) => Promise<T>): Promise<T> {
  if (!startedByRoot() || spec.mounts.every((mount) => partsToCopy(mount).length === 0)) return work(spec);
  const staging = await makeStagingFolder();
  try {
    const mounts: Mount[] = [];
    for (const mount of spec.mounts) {
      const parts = partsToCopy(mount);
      const masked = mount.masked ?? [];
      if (!parts.includes(mount.source)) {
        mounts.push({ ...mount, masked: masked.filter((file) => !parts.some((part) => isWithin(file, part))) });
      }
      for (const part of parts) {
        const source = path.join(staging, String(mounts.length));
        await cp(part, source, { recursive: true, verbatimSymlinks: true, filter: (file) => !masked.includes(file) });
        await changeOwner(source, UNPRIVILEGED_ID);
        mounts.push({ source, target: path.join(mount.target, path.relative(mount.source, part)) });
      }
    }
    return await work({ ...spec, mounts });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
