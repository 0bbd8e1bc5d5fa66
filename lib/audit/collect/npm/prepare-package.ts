import semver from 'semver';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Source } from '@/lib/audit/model/launch';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { CollectError } from '../collect-error';
import type { PreparedServer } from '../prepared-server';
import { isPythonLockfile } from '../pypi/lockfile';
import { foldersNamedBy, launchArguments, launchEnvironment } from '../sandbox/launch-inputs';
import { sandboxSpec } from '../sandbox/runtime';
import { INSIDE } from '../sandbox/spec';
import { defaultBin } from './choose-bin';
import { installTree } from './install';
import { isRegistrySpec, lockfileText, PACKAGE_NAME, parseLockfile, rootDependencies, type Lockfile } from './lockfile';
import { observeInstall } from './observe-install';
import { chosenTree, releaseDayTree, resolvePackage, settleTree, type Tree } from './resolve-package';

type NpmSource = Extract<Source, { type: 'npm' }>;

export async function preparePackage(
  source: NpmSource,
  subject: AuditSubject,
  options: CollectOptions,
): Promise<PreparedServer> {
  const { name } = source;
  const spec = source.version ?? 'latest';
  if (!PACKAGE_NAME.test(name) || !isRegistrySpec(spec) || spec.startsWith('npm:')) {
    const message = `"${name}@${spec}" is not a registry package. Give its name, and a version, a range or a tag.`;
    throw new CollectError('install-failed', message);
  }
  const pinned = await pinnedTree(name, spec, options);
  const tree = pinned ?? (await resolvePackage(name, spec, options));
  const prepared = prepareTree(source, tree, subject, options);
  if (pinned || tree.resolvedAsOf) return prepared;
  return {
    ...prepared,
    async asReleased() {
      const earlier = await releaseDayTree(name, tree, options);
      if (earlier === null) return null;
      return {
        server: prepareTree(source, earlier, subject, options),
        settle: (better) => settleTree(name, tree, better ? earlier : null, options),
      };
    },
  };
}

function prepareTree(
  source: NpmSource,
  { lockfile, resolvedAsOf }: Tree,
  { settings, credentials }: AuditSubject,
  options: CollectOptions,
): PreparedServer {
  const { name } = source;
  const { version, integrity } = lockfile.packages[`node_modules/${name}`] ?? {};
  if (!version || !integrity) throw new CollectError('install-failed', `The lockfile does not pin ${name}.`);
  return {
    artifact: {
      type: 'npm',
      name,
      version,
      hash: integrity,
      lockfile: lockfileText(lockfile),
      ...(resolvedAsOf && { resolvedAsOf }),
    },
    contents: async () => (await import('../contents/npm-contents')).npmContents(name, version, integrity, options),
    observeInstall: () => observeInstall(lockfile, `${name}@${version}`, options),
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
async function pinnedTree(name: string, spec: string, options: CollectOptions): Promise<Tree | null> {
  const { pin } = options;
  if (!pin || isPythonLockfile(pin.lockfile)) return null;
  const lockfile = parseLockfile(pin.lockfile);
  const wanted = semver.validRange(spec) === null || semver.satisfies(pin.version, spec, { includePrerelease: true });
  if (!wanted || rootDependencies(lockfile)[name] !== pin.version) return null;
  const chosen = await chosenTree(name, pin.version, options);
  const isChosen = chosen !== null && lockfileText(chosen.lockfile) === pin.lockfile;
  return isChosen ? chosen : { lockfile, resolvedAsOf: pin.resolvedAsOf };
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
