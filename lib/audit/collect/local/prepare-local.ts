import { existsSync } from 'node:fs';
import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Source } from '@/lib/audit/model/launch';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { canonicalJson } from '@/lib/platform/hash';
import { CollectError } from '../collect-error';
import { installTree, resolveTree } from '../npm/install';
import { lockfileText, parseLockfile, rootDependencies, type Lockfile } from '../npm/lockfile';
import { observeInstall } from '../npm/observe-install';
import { isWithin, statOf } from '../paths';
import type { PreparedServer } from '../prepared-server';
import { ENVIRONMENT_BIN, ENVIRONMENT_PYTHON, PYTHON_SETTINGS } from '../pypi/environment';
import { isPythonLockfile } from '../pypi/lockfile';
import { foldersNamedBy, launchArguments, launchEnvironment } from '../sandbox/launch-inputs';
import { sandboxSpec } from '../sandbox/runtime';
import { confinementOf, type Confinement } from './confinement';
import { folderCommand, hasEntry } from './folder-command';
import { isPython } from './interpreter';
import { readManifest } from './manifest';
import { planCommand, type Command } from './plan-command';
import { pythonDependencies } from './python-dependencies';
import { projectLaunch, uvRunLaunch, type PythonLaunch } from './python-launch';
import { scanFiles } from './scan-files';

type LocalSource = Extract<Source, { type: 'command' | 'folder' }>;

/** `asWritten` identifies the files alone: no Python launcher is followed, and no index is asked. */
export async function prepareLocal(
  source: LocalSource,
  { settings, credentials }: AuditSubject,
  options: CollectOptions,
  asWritten = false,
): Promise<PreparedServer> {
  const confinement = confinementOf(options);
  const args = launchArguments(source.args, credentials);
  const launch = asWritten ? null : pythonLaunchOf(source, args, confinement);
  const plan = planCommand(launch ?? commandOf(source, args, confinement), confinement);
  options.onProgress?.("Reading the server's files");
  const { hash, mounts } = await scanFiles(plan.files, plan.named, confinement, options.signal);
  const [root] = plan.files;
  const manifest = root === undefined ? null : readManifest(root);
  const name = manifest?.name || path.basename(plan.named[0] ?? root ?? plan.argv[0] ?? '');
  const dependencies = manifest?.dependencies ?? {};
  const python = asWritten ? null : await pythonDependencies(plan, launch, `the dependencies of ${name}`, options);
  const lockfile =
    python || isInstalled(dependencies, plan.files) ? null : await dependencyTree(dependencies, name, options);

  return {
    artifact: {
      type: 'files',
      name,
      version: manifest?.version ?? python?.version ?? null,
      hash,
      lockfile: python?.lockfile ?? (lockfile && lockfileText(lockfile)),
    },
    ...(lockfile && { observeInstall: () => observeInstall(lockfile, `the dependencies of ${name}`, options) }),
    async install() {
      const env = launchEnvironment(settings.envNames, credentials);
      const tree = lockfile && (await installTree(lockfile, `the dependencies of ${name}`, options));
      const runtime = (plan.interpreter?.mounts ?? [])
        .filter(({ target }) => !mounts.some((mount) => isWithin(target, mount.target)))
        .map((mount) => ({ ...mount, masked: confinement.hidden.filter((file) => isWithin(file, mount.source)) }));
      // Node looks for dependencies in every folder above a script, last of all in the root.
      const modules = tree ? [{ source: `${tree}/node_modules`, target: '/node_modules' }] : [];
      const interpreted = plan.argv.slice(plan.argv[0] === plan.interpreter?.program ? 1 : 0);
      return sandboxSpec({
        argv: python ? [ENVIRONMENT_PYTHON, ...interpreted] : plan.argv,
        cwd: plan.cwd,
        env: isPython(plan.interpreter) ? { ...env, ...PYTHON_SETTINGS } : env,
        path: python ? [ENVIRONMENT_BIN] : [],
        links: python ? {} : plan.links,
        mounts: [...(python ? await python.install() : runtime), ...mounts, ...modules],
        scratch: foldersNamedBy(
          [...plan.argv.slice(1), ...Object.values(env)].filter((value) => !plan.named.includes(value)),
          plan.cwd,
        ),
        hiddenPaths: options.hiddenPaths,
      });
    },
  };
}

function commandOf(source: LocalSource, args: string[], confinement: Confinement): Command {
  return source.type === 'command' ? { ...source, args } : folderCommand(folderOf(source.path, confinement), args);
}

function pythonLaunchOf(source: LocalSource, args: string[], confinement: Confinement): PythonLaunch | null {
  if (source.type === 'command') return uvRunLaunch({ ...source, args }, confinement);
  const folder = folderOf(source.path, confinement);
  return hasEntry(folder) ? null : projectLaunch(folder, args);
}

function folderOf(given: string, confinement: Confinement): string {
  const folder = confinement.admit(path.resolve(given));
  if (!statOf(folder)?.isDirectory()) throw new CollectError('path-refused', `${given} is not a folder.`);
  return folder;
}

/** A fresh checkout has none of its dependencies, and Gatehouse then installs them in its own cache. */
function isInstalled(dependencies: Record<string, string>, files: string[]): boolean {
  const folders = files.map((file) =>
    path.basename(file) === 'node_modules' ? file : path.join(file, 'node_modules'),
  );
  const names = Object.keys(dependencies);
  return names.length === 0 || names.some((name) => folders.some((folder) => existsSync(path.join(folder, name))));
}

async function dependencyTree(
  dependencies: Record<string, string>,
  name: string,
  options: CollectOptions,
): Promise<Lockfile> {
  const pinned = options.pin && !isPythonLockfile(options.pin.lockfile) && parseLockfile(options.pin.lockfile);
  if (pinned && canonicalJson(rootDependencies(pinned)) === canonicalJson(dependencies)) return pinned;
  return resolveTree(dependencies, `the dependencies of ${name}`, options);
}
