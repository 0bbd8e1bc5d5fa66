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
import type { IdentifiedServer, PreparedServer } from '../prepared-server';
import { ENVIRONMENT_BIN, ENVIRONMENT_PYTHON, PYTHON_SETTINGS } from '../pypi/environment';
import { isPythonLockfile } from '../pypi/lockfile';
import { foldersNamedBy, launchArguments, launchEnvironment } from '../sandbox/launch-inputs';
import { sandboxSpec } from '../sandbox/runtime';
import { confinementOf, type Confinement } from './confinement';
import { folderCommand, hasEntry } from './folder-command';
import { isPython } from './interpreter';
import { localContents, type LocalFiles } from './local-contents';
import { readManifest, type Manifest } from './manifest';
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
  confinement = confinementOf(options),
): Promise<PreparedServer> {
  const args = launchArguments(source.args, credentials);
  const launch = asWritten ? null : pythonLaunchOf(source, args, confinement);
  const plan = planCommand(launch ?? commandOf(source, args, confinement), confinement);
  options.onProgress?.("Reading the server's files");
  const { hash, mounts } = await scanFiles(plan.files, plan.named, confinement, options.signal);
  const [root] = plan.files;
  const manifest = root === undefined ? null : readManifest(root);
  const name = nameOf(plan, manifest);
  const label = `the dependencies of ${name}`;
  const dependencies = manifest?.dependencies ?? {};
  const python = asWritten ? null : await pythonDependencies(plan, launch, label, options);
  const lockfile =
    python || isInstalled(dependencies, plan.files) ? null : await dependencyTree(dependencies, label, options);

  return {
    artifact: {
      type: 'files',
      name,
      version: manifest?.version ?? python?.version ?? null,
      hash,
      lockfile: python?.lockfile ?? (lockfile && lockfileText(lockfile)),
    },
    contents: () => localContents(source, plan, confinement, options),
    ...(lockfile && { observeInstall: () => observeInstall(lockfile, label, options) }),
    async install() {
      const env = launchEnvironment(settings.envNames, credentials);
      const tree = lockfile && (await installTree(lockfile, label, options));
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

/**
 * The files alone, for inspecting them. No registry is asked, and a folder need not say how it starts. Given the hash
 * of an earlier look, it prefers the reading that has that hash.
 */
export async function identifyLocal(
  source: LocalSource,
  { credentials }: AuditSubject,
  options: CollectOptions,
  listedHash?: string,
): Promise<IdentifiedServer> {
  const confinement = confinementOf(options);
  const args = launchArguments(source.args, credentials);
  const asWritten = (): Command => commandOf(source, args, confinement);
  const readings: (() => LocalFiles)[] = [
    () => planCommand(pythonLaunchOf(source, args, confinement) ?? asWritten(), confinement),
    () => planCommand(asWritten(), confinement),
    ...(source.type === 'folder' ? [() => wholeFolder(folderOf(source.path, confinement), confinement)] : []),
  ];
  let found: IdentifiedServer | undefined;
  let fault: unknown;
  for (const read of readings) {
    try {
      const plan = read();
      const { hash } = await scanFiles(plan.files, plan.named, confinement, options.signal);
      const manifest = manifestIfSound(plan.files[0]);
      found = {
        artifact: {
          type: 'files',
          name: nameOf(plan, manifest),
          version: manifest?.version ?? null,
          hash,
          lockfile: null,
        },
        contents: () => localContents(source, plan, confinement, options),
      };
      if (hash === (listedHash ?? hash)) break;
    } catch (error) {
      if (!(error instanceof CollectError)) throw error;
      fault = error;
    }
  }
  if (found) return found;
  throw fault;
}

function wholeFolder(folder: string, confinement: Confinement): LocalFiles {
  if (!confinement.isShared(folder)) return { argv: [], files: [folder], named: [] };
  throw new CollectError('path-refused', `${folder} holds more than a server. Give the server a folder of its own.`);
}

function manifestIfSound(root: string | undefined): Manifest | null {
  try {
    return root === undefined ? null : readManifest(root);
  } catch {
    return null;
  }
}

function nameOf({ named, files, argv }: LocalFiles, manifest: Manifest | null): string {
  return manifest?.name || path.basename(named[0] ?? files[0] ?? argv[0] ?? '');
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
  label: string,
  options: CollectOptions,
): Promise<Lockfile> {
  const pinned = options.pin && !isPythonLockfile(options.pin.lockfile) && parseLockfile(options.pin.lockfile);
  if (pinned && canonicalJson(rootDependencies(pinned)) === canonicalJson(dependencies)) return pinned;
  return resolveTree(dependencies, label, options);
}
