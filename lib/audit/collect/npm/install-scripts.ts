import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { CollectError } from '../collect-error';
import { BUILD_LIMITS, INSTALL_TIMEOUT_MS } from '../install-limits';
import { MEGABYTE } from '../limits';
import { realPathOf } from '../paths';
import { runInSandbox } from '../sandbox/run';
import { programMounts, sandboxSpec } from '../sandbox/runtime';
import { INSIDE, startedByRoot, UNPRIVILEGED_ID, type SandboxSpec } from '../sandbox/spec';
import { changeOwner, makeStagingFolder } from '../sandbox/staging';
import { packageAt, type Lockfile } from './lockfile';
import { cliOf, type NpmCli } from './npm-cli';

const run = promisify(execFile);

const MAX_NEW_FILES = 100_000;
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
  const names = new Set(scriptedLocations(lockfile, tree).map(packageAt));
  if (names.size === 0) return;
  options.onProgress?.('Running install scripts offline in the sandbox');
  await withStagingFolder(async (staging) => {
    const copy = path.join(staging, 'tree');
    await run('mv', [tree, copy]);
    if (startedByRoot()) await changeOwner(copy, UNPRIVILEGED_ID);
    const spec = scriptSpec(npm, ['sh', '-c', REBUILD_EACH, cliOf(npm), ...names], copy, options);
    const rebuild = async (signal: AbortSignal): Promise<string | null> => (await runInSandbox(spec, signal)).exceeded;
    await withinLimits(spec, copy, options.signal, rebuild);
    if (startedByRoot()) await changeOwner(copy, 0);
    await run('mv', [copy, tree]);
  });
}

/** Nested packages come before those that they lie in. */
export function scriptedLocations({ packages }: Lockfile, tree: string): string[] {
  return Object.keys(packages)
    .filter((location) => packages[location]?.hasInstallScript && existsSync(path.join(tree, location)))
    .reverse();
}

/** The folder is removed afterwards, whatever modes a script left in it. */
export async function withStagingFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const staging = await makeStagingFolder();
  try {
    return await work(staging);
  } finally {
    await run('chmod', ['-R', 'u+rwX', staging]);
    await rm(staging, { recursive: true, force: true });
  }
}

export function scriptSpec(npm: NpmCli, argv: string[], tree: string, { hiddenPaths }: CollectOptions): SandboxSpec {
  const nodePrefix = path.join(realPathOf(process.execPath) ?? process.execPath, '../..');
  return sandboxSpec({
    argv,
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
    links: { npm: cliOf(npm) },
    hiddenPaths,
    limits: BUILD_LIMITS,
  });
}

/**
 * Throws if the scripts run too long, if the tree grows too much, or if `work` names a limit that they passed. The
 * tree is the one folder on a real disk that a sandbox can write to.
 */
export async function withinLimits(
  spec: SandboxSpec,
  tree: string,
  cancelled: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<string | null>,
): Promise<void> {
  const limit = (await diskUse(tree, '-k')) + spec.limits.diskBytes / 1024;
  const fileLimit = (await diskUse(tree, '--inodes')) + MAX_NEW_FILES;
  const controller = new AbortController();
  const stop = (reason: string): void => controller.abort(reason);
  const checkDisk = async (): Promise<void> => {
    if ((await diskUse(tree, '-k')) > limit) stop(`it wrote over ${spec.limits.diskBytes / MEGABYTE} MB`);
    if ((await diskUse(tree, '--inodes')) > fileLimit) stop(`it made over ${MAX_NEW_FILES} files`);
  };
  const watch = setInterval(checkDisk, DISK_WATCH_MS);
  const timer = setTimeout(stop, INSTALL_TIMEOUT_MS, `it ran for over ${INSTALL_TIMEOUT_MS / 60_000} minutes`);
  try {
    const exceeded = await work(AbortSignal.any([controller.signal, ...(cancelled ? [cancelled] : [])]));
    await checkDisk();
    cancelled?.throwIfAborted();
    const passed = controller.signal.reason ?? exceeded;
    if (passed) throw new CollectError('install-failed', `An install script went past a limit: ${passed}.`);
  } finally {
    clearInterval(watch);
    clearTimeout(timer);
  }
}

/** `du` fails when a file goes away under it, and still prints the total. */
function diskUse(folder: string, unit: '-k' | '--inodes'): Promise<number> {
  return new Promise((resolve) => {
    execFile('du', ['-s', unit, folder], (_, stdout) => resolve(Number.parseInt(stdout, 10)));
  });
}
