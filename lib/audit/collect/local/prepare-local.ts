import { existsSync } from 'node:fs';
import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Source } from '@/lib/audit/model/launch';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { canonicalJson } from '@/lib/platform/hash';
import { CollectError } from '../collect-error';
import { installTree, resolveTree } from '../npm/install';
import { lockfileText, parseLockfile, rootDependencies, type Lockfile } from '../npm/lockfile';
import { isWithin, statOf } from '../paths';
import type { PreparedServer } from '../prepared-server';
import { foldersNamedBy, launchArguments, launchEnvironment } from '../sandbox/launch-inputs';
import { sandboxSpec } from '../sandbox/runtime';
import { confinementOf, type Confinement } from './confinement';
import { folderCommand } from './folder-command';
import { readManifest } from './manifest';
import { planCommand, type Command } from './plan-command';
import { scanFiles } from './scan-files';

type LocalSource = Extract<Source, { type: 'command' | 'folder' }>;

export async function prepareLocal(
  source: LocalSource,
  { settings, credentials }: AuditSubject,
  options: CollectOptions,
): Promise<PreparedServer> {
  const confinement = confinementOf(options);
  const args = launchArguments(source.args, credentials);
  const plan = planCommand(commandOf(source, args, confinement), confinement);
  options.onProgress?.("Reading the server's files");
  const { hash, mounts } = await scanFiles(plan.files, plan.named, confinement, options.signal);
  const [root] = plan.files;
  const manifest = root === undefined ? null : readManifest(root);
  const name = manifest?.name || path.basename(plan.named[0] ?? root ?? plan.argv[0] ?? '');
  const dependencies = manifest?.dependencies ?? {};
  const lockfile = isInstalled(dependencies, plan.files) ? null : await dependencyTree(dependencies, name, options);

  return {
    artifact: {
      type: 'files',
      name,
      version: manifest?.version ?? null,
      hash,
      lockfile: lockfile && lockfileText(lockfile),
    },
    async install() {
      const env = launchEnvironment(settings.envNames, credentials);
      const tree = lockfile && (await installTree(lockfile, `the dependencies of ${name}`, options));
      const runtime = plan.interpreterMounts
        .filter(({ target }) => !mounts.some((mount) => isWithin(target, mount.target)))
        .map((mount) => ({ ...mount, masked: confinement.hidden.filter((file) => isWithin(file, mount.source)) }));
      return sandboxSpec({
        argv: plan.argv,
        cwd: plan.cwd,
        env,
        links: plan.links,
        // Node looks for dependencies in every folder above a script, last of all in the root.
        mounts: [...runtime, ...mounts, ...(tree ? [{ source: `${tree}/node_modules`, target: '/node_modules' }] : [])],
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
  if (source.type === 'command') return { ...source, args };
  const folder = confinement.admit(path.resolve(source.path));
  if (!statOf(folder)?.isDirectory()) throw new CollectError('path-refused', `${source.path} is not a folder.`);
  return folderCommand(folder, args);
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
  const pinned = options.pin && parseLockfile(options.pin.lockfile);
  if (pinned && canonicalJson(rootDependencies(pinned)) === canonicalJson(dependencies)) return pinned;
  return resolveTree(dependencies, `the dependencies of ${name}`, options);
}
