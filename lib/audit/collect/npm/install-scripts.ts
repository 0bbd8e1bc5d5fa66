import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { CollectError } from '../collect-error';
import { MEGABYTE } from '../limits';
import { realPathOf } from '../paths';
import { runInSandbox } from '../sandbox/run';
import { programMounts, sandboxSpec } from '../sandbox/runtime';
import { INSIDE, startedByRoot, UNPRIVILEGED_ID, type Limits, type SandboxSpec } from '../sandbox/spec';
import { changeOwner, makeStagingFolder } from '../sandbox/staging';
import type { Lockfile } from './lockfile';
import { INSTALL_TIMEOUT_MS, type NpmCli } from './npm-cli';

const run = promisify(execFile);

/** Enough to compile a native addon. */
const BUILD_LIMITS: Limits = {
  memoryBytes: 3072 * MEGABYTE,
  cpuSeconds: 900,
  processes: 512,
  diskBytes: 1024 * MEGABYTE,
};
const DISK_WATCH_MS = 1000;
/** One package at a time: many scripts only download something optional, and must not hold up the rest. */
const REBUILD_EACH = 'for name; do node "$0" rebuild "$name"; done';

/**
 * Runs a tree's install scripts offline in the sandbox, so that what is audited is what an ordinary install would
 * leave. A script that fails is passed over: the server then starts without it, or says what it lacks.
 */
export async function runInstallScripts(
  npm: NpmCli,
  lockfile: Lockfile,
  tree: string,
  options: CollectOptions,
): Promise<void> {
  const locations = Object.keys(lockfile.packages).filter(
    (location) => lockfile.packages[location]?.hasInstallScript && existsSync(path.join(tree, location)),
  );
  if (locations.length === 0) return;
  options.onProgress?.('Running install scripts offline in the sandbox');
  const names = new Set(locations.reverse().map((location) => location.replace(/.*node_modules\//, '')));
  const staging = await makeStagingFolder();
  const copy = path.join(staging, 'tree');
  try {
    await run('mv', [tree, copy]);
    if (startedByRoot()) await changeOwner(copy, UNPRIVILEGED_ID);
    const exceeded = await runWatchingDisk(rebuildSpec(npm, [...names], copy, options), copy, options.signal);
    options.signal?.throwIfAborted();
    if (exceeded) throw new CollectError('install-failed', `An install script went past a limit: ${exceeded}.`);
    if (startedByRoot()) await changeOwner(copy, 0);
    await run('mv', [copy, tree]);
  } finally {
    await run('chmod', ['-R', 'u+rwX', staging]);
    await rm(staging, { recursive: true, force: true });
  }
}

function rebuildSpec(npm: NpmCli, names: string[], tree: string, { hiddenPaths }: CollectOptions): SandboxSpec {
  const nodePrefix = path.join(realPathOf(process.execPath) ?? process.execPath, '../..');
  const cli = path.join(npm.root, 'bin/npm-cli.js');
  return sandboxSpec({
    argv: ['sh', '-c', REBUILD_EACH, cli, ...names],
    cwd: INSIDE.package,
    env: {
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
      npm_config_dangerously_allow_all_scripts: 'true',
      npm_config_nodedir: nodePrefix,
    },
    mounts: [
      { source: tree, target: INSIDE.package, writable: true },
      ...programMounts(npm.root, path.join(nodePrefix, 'include/node')),
    ],
    links: { npm: cli },
    hiddenPaths,
    limits: BUILD_LIMITS,
  });
}

/** The tree is the one folder on a real disk that a sandbox can write to, so its growth is watched. */
async function runWatchingDisk(spec: SandboxSpec, tree: string, cancelled?: AbortSignal): Promise<string | null> {
  const limit = (await diskUse(tree)) + spec.limits.diskBytes;
  const controller = new AbortController();
  const stop = (reason: string): void => controller.abort(reason);
  const checkDisk = async (): Promise<void> => {
    if ((await diskUse(tree)) > limit) stop(`it wrote over ${spec.limits.diskBytes / MEGABYTE} MB`);
  };
  const watch = setInterval(checkDisk, DISK_WATCH_MS);
  const timer = setTimeout(stop, INSTALL_TIMEOUT_MS, `it ran for over ${INSTALL_TIMEOUT_MS / 60_000} minutes`);
  try {
    const { exceeded } = await runInSandbox(
      spec,
      AbortSignal.any([controller.signal, ...(cancelled ? [cancelled] : [])]),
    );
    await checkDisk();
    return controller.signal.reason ?? exceeded;
  } finally {
    clearInterval(watch);
    clearTimeout(timer);
  }
}

/** `du` fails when a file goes away under it, and still prints the total. */
function diskUse(folder: string): Promise<number> {
  return new Promise((resolve) => {
    execFile('du', ['-sk', folder], (_, stdout) => resolve(Number.parseInt(stdout, 10) * 1024));
  });
}
