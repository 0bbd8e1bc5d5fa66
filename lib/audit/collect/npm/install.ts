import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import semver from 'semver';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { buildOnce, withWorkFolder } from '../cache';
import { CollectError } from '../collect-error';
import { runInstallScripts } from './install-scripts';
import { isRegistrySpec, lockfileText, PACKAGE_NAME, parseLockfile, rootDependencies, type Lockfile } from './lockfile';
import { findNpm, NOT_FROM_REGISTRY, runNpm, type NpmCli } from './npm-cli';

/** An older npm cannot be told to leave git, file and URL dependencies alone. */
export const GUARDED_NPM = '11.19.1';

/** The user's npm if it is new enough; else that fetches a newer one, which has no dependencies, into the cache. */
export async function guardedNpm(options: CollectOptions): Promise<NpmCli> {
  const npm = findNpm();
  if (!npm) throw new CollectError('install-failed', 'npm is not installed. Install Node.js with its npm.');
  if (semver.gte(npm.version, GUARDED_NPM)) return npm;
  const folder = await buildOnce(`npm@${GUARDED_NPM}`, options, async (cwd) => {
    await writeFile(path.join(cwd, 'package.json'), JSON.stringify({ dependencies: { npm: GUARDED_NPM } }));
    await runNpm(npm, ['install'], { cwd, step: `Fetching npm ${GUARDED_NPM}` }, options);
  });
  return { root: path.join(folder, 'node_modules/npm'), version: GUARDED_NPM };
}

/** Asks the registry what the dependencies come to today, or came to at an earlier time. */
export async function resolveTree(
  dependencies: Record<string, string>,
  label: string,
  options: CollectOptions,
  before?: Date,
): Promise<Lockfile> {
  const foreign = Object.entries(dependencies).find(
    ([name, spec]) => !PACKAGE_NAME.test(name) || !isRegistrySpec(spec),
  );
  if (foreign) throw new CollectError('install-failed', `${foreign[0]} cannot be installed. ${NOT_FROM_REGISTRY}`);
  const npm = await guardedNpm(options);
  return withWorkFolder(options.cacheDir, async (cwd) => {
    await writeFile(path.join(cwd, 'package.json'), JSON.stringify({ dependencies }));
    const asOf = before ? [`--before=${before.toISOString()}`] : [];
    const install = (...flags: string[]): Promise<string> =>
      runNpm(npm, ['install', '--prefer-online', ...asOf, ...flags], { cwd, step: `Resolving ${label}` }, options);
    // Without unpacking, npm takes a registry package that has a bundle or a shrinkwrap for a URL dependency.
    // Unpacking tells them apart under the same restrictions, and is slower.
    await install('--package-lock-only').catch((error: unknown) => {
      if (error instanceof CollectError && error.output.includes('EALLOWREMOTE')) return install('--no-bin-links');
      throw error;
    });
    const { packages } = parseLockfile(await readFile(path.join(cwd, 'package-lock.json'), 'utf8'));
    // npm has left out optional dependencies that are not from the registry, and `npm ci` would miss them.
    for (const { optionalDependencies = {} } of Object.values(packages)) {
      for (const [name, spec] of Object.entries(optionalDependencies)) {
        if (!isRegistrySpec(spec)) Reflect.deleteProperty(optionalDependencies, name);
      }
    }
    return { packages: { ...packages, '': { dependencies } } };
  });
}

/** Null when the registry keeps no times. */
export async function releaseTime(name: string, version: string, options: CollectOptions): Promise<Date | null> {
  const npm = await guardedNpm(options);
  const step = `Looking up when ${name}@${version} was released`;
  const printed = await withWorkFolder(options.cacheDir, (cwd) =>
    runNpm(npm, ['view', `${name}@${version}`, 'time', '--json'], { cwd, step }, options),
  );
  const time = new Date([JSON.parse(printed.trim() || '{}')].flat()[0]?.[version]);
  return Number.isNaN(time.getTime()) ? null : time;
}

/** The folder that holds exactly this tree's node_modules. Once it is cached, neither npm nor a registry is needed. */
export function installTree(lockfile: Lockfile, label: string, options: CollectOptions): Promise<string> {
  const text = lockfileText(lockfile);
  // Optional packages and native addons differ by machine.
  return buildOnce([process.platform, process.arch, process.versions.modules, text].join(' '), options, async (cwd) => {
    const npm = await unpackTree(lockfile, label, cwd, options);
    await runInstallScripts(npm, lockfile, cwd, options);
  });
}

/** Puts the tree into a folder and runs none of its scripts. Gives the npm that did it. */
export async function unpackTree(
  lockfile: Lockfile,
  label: string,
  cwd: string,
  options: CollectOptions,
): Promise<NpmCli> {
  const npm = await guardedNpm(options);
  await writeFile(path.join(cwd, 'package.json'), JSON.stringify({ dependencies: rootDependencies(lockfile) }));
  await writeFile(path.join(cwd, 'package-lock.json'), lockfileText(lockfile));
  await runNpm(npm, ['ci', '--prefer-offline'], { cwd, step: `Installing ${label}` }, options);
  return npm;
}
