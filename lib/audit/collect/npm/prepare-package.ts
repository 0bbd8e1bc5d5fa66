import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import semver from 'semver';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Source } from '@/lib/audit/model/launch';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { CollectError } from '../collect-error';
import type { PreparedServer } from '../prepared-server';
import { foldersNamedBy, launchArguments, launchEnvironment } from '../sandbox/launch-inputs';
import { sandboxSpec } from '../sandbox/runtime';
import { INSIDE } from '../sandbox/spec';
import { cachePath, moveIntoCache, withWorkFolder } from './cache';
import { defaultBin } from './choose-bin';
import { installTree, resolveTree } from './install';
import { isRegistrySpec, lockfileText, PACKAGE_NAME, parseLockfile, rootDependencies, type Lockfile } from './lockfile';
import { isRegistryDown } from './npm-cli';

type NpmSource = Extract<Source, { type: 'npm' }>;

export async function preparePackage(
  source: NpmSource,
  { settings, credentials }: AuditSubject,
  options: CollectOptions,
): Promise<PreparedServer> {
  const { name } = source;
  const spec = source.version ?? 'latest';
  if (!PACKAGE_NAME.test(name) || !isRegistrySpec(spec) || spec.startsWith('npm:')) {
    const message = `"${name}@${spec}" is not a registry package. Give its name, and a version, a range or a tag.`;
    throw new CollectError('install-failed', message);
  }
  const lockfile = pinnedTree(name, spec, options) ?? (await resolvePackage(name, spec, options));
  const { version, integrity } = lockfile.packages[`node_modules/${name}`] ?? {};
  if (!version || !integrity) throw new CollectError('install-failed', `The lockfile does not pin ${name}.`);
  return {
    artifact: { type: 'npm', name, version, hash: integrity, lockfile: lockfileText(lockfile) },
    async install() {
      const bin = chooseBin(source, lockfile);
      const args = launchArguments(source.args, credentials);
      const env = launchEnvironment(settings.envNames, credentials);
      const bins = `${INSIDE.package}/node_modules/.bin`;
      return sandboxSpec({
        argv: [`${bins}/${bin}`, ...args],
        env,
        path: [bins],
        mounts: [{ source: await installTree(lockfile, `${name}@${version}`, options), target: INSIDE.package }],
        scratch: foldersNamedBy([...args, ...Object.values(env)], INSIDE.work),
        hiddenPaths: options.hiddenPaths,
      });
    },
  };
}

/** A pin from before the source was changed to another package or version does not hold. */
function pinnedTree(name: string, spec: string, { pin }: CollectOptions): Lockfile | null {
  if (!pin) return null;
  const lockfile = parseLockfile(pin.lockfile);
  const wanted = semver.validRange(spec) === null || semver.satisfies(pin.version, spec, { includePrerelease: true });
  return wanted && rootDependencies(lockfile)[name] === pin.version ? lockfile : null;
}

/** An exact version falls back on its last resolution while the registry is down. A tag or a range cannot. */
async function resolvePackage(name: string, spec: string, options: CollectOptions): Promise<Lockfile> {
  const remembered = (version: string): string =>
    cachePath(options.cacheDir, 'resolved', `${process.env.npm_config_registry ?? ''} ${name}@${version}`);
  try {
    const { packages } = await resolveTree({ [name]: spec }, `${name}@${spec}`, options);
    const version = packages[`node_modules/${name}`]?.version ?? spec;
    const lockfile = { packages: { ...packages, '': { dependencies: { [name]: version } } } };
    await withWorkFolder(options.cacheDir, async (folder) => {
      await writeFile(path.join(folder, 'lockfile'), lockfileText(lockfile));
      await moveIntoCache(path.join(folder, 'lockfile'), remembered(version));
    });
    return lockfile;
  } catch (error) {
    const earlier = isRegistryDown(error) ? await readFile(remembered(spec), 'utf8').catch(() => null) : null;
    if (earlier === null) throw error;
    options.onProgress?.(`The registry cannot be reached; using the cached ${name}@${spec}`);
    return parseLockfile(earlier);
  }
}

function chooseBin({ name, bin }: NpmSource, lockfile: Lockfile): string {
  const own = lockfile.packages[`node_modules/${name}`]?.bin ?? {};
  const installed = Object.values(lockfile.packages).flatMap((entry) => Object.keys(entry.bin ?? {}));
  const chosen = bin ?? defaultBin(name, own);
  if (chosen !== null && installed.includes(chosen)) return chosen;
  const offered = Object.keys(own).join(', ');
  const problem = bin === null ? 'has several programs' : `has no program "${bin}"`;
  throw new CollectError(
    'install-failed',
    offered
      ? `${name} ${problem}. Name one of ${offered} in the launch command: npx -p ${name} PROGRAM.`
      : `${name} has no program ("bin" in its package.json), so it is a library and not a server.`,
  );
}
