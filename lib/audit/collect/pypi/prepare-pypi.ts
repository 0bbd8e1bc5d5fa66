import { satisfies, validRange } from '@renovatebot/pep440';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Source } from '@/lib/audit/model/launch';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { CollectError } from '../collect-error';
import type { Contents } from '../contents/contents';
import type { PreparedServer } from '../prepared-server';
import { foldersNamedBy, launchArguments, launchEnvironment } from '../sandbox/launch-inputs';
import { sandboxSpec } from '../sandbox/runtime';
import { INSIDE } from '../sandbox/spec';
import { ENVIRONMENT_BIN, PYTHON_SETTINGS } from './environment';
import { cachedPathOf, fetchPinned } from './files';
import { installLocked } from './install';
import {
  isPythonLockfile,
  isWheel,
  parsePythonLockfile,
  pythonLockfileText,
  type Distribution,
  type PythonLockfile,
} from './lockfile';
import { findPythons, pythonOfVersion } from './pythons';
import { DISTRIBUTION_NAME, isIndexRequirement, normalName } from './requirement';
import { lastResolution, rememberResolution, resolveRequirements } from './resolve';

type PypiSource = Extract<Source, { type: 'pypi' }>;

interface Request {
  name: string;
  /** The name with its extras. */
  project: string;
  /** Such as `==1.2` or `>=1,<2`. Empty for the latest. */
  versions: string;
}

export async function preparePypi(
  source: PypiSource,
  { settings, credentials }: AuditSubject,
  options: CollectOptions,
): Promise<PreparedServer> {
  const request = requestOf(source);
  const lockfile = pinnedPackage(request, options) ?? (await resolvePackage(request, options));
  const own = distributionOf(request.name, lockfile);
  const { name, version, sha256 } = own;
  return {
    artifact: { type: 'pypi', name, version, hash: `sha256:${sha256}`, lockfile: pythonLockfileText(lockfile) },
    contents: () => publishedContents(own, lockfile, options),
    async install() {
      const script = chooseScript(source.bin, own, lockfile);
      const args = launchArguments(source.args, credentials);
      const env = launchEnvironment(settings.envNames, credentials);
      return sandboxSpec({
        argv: [`${ENVIRONMENT_BIN}/${script}`, ...args],
        env: { ...env, ...PYTHON_SETTINGS },
        path: [ENVIRONMENT_BIN],
        mounts: await installLocked(lockfile, `${name} ${version}`, options),
        scratch: foldersNamedBy([...args, ...Object.values(env)], INSIDE.work),
        hiddenPaths: options.hiddenPaths,
      });
    },
  };
}

/** The wheel's files, or the source archive's. Nothing is built. */
async function publishedContents(
  own: Distribution,
  lockfile: PythonLockfile,
  options: CollectOptions,
): Promise<Contents> {
  const label = `${own.name} ${own.version}`;
  async function fetch(): Promise<string> {
    const job = { python: pythonOfVersion(lockfile.python), label, options };
    await fetchPinned([own], job);
    return cachedPathOf(own, job);
  }
  const { archiveContents } = await import('../contents/unpack');
  return archiveContents({ hash: `sha256:${own.sha256}`, label, wrapped: !isWheel(own), fetch }, options);
}

function requestOf({ name, version, extras = [] }: PypiSource): Request {
  const given = version === 'latest' ? '' : (version ?? '').replaceAll(' ', '');
  const versions = /^\w/.test(given) ? `==${given}` : given;
  const project = normalName(name) + (extras.length > 0 ? `[${extras.map(normalName).sort().join(',')}]` : '');
  const isName = [name, ...extras].every((word) => DISTRIBUTION_NAME.test(word));
  if (isName && isIndexRequirement(project + versions) && (versions === '' || validRange(versions))) {
    return { name: normalName(name), project, versions };
  }
  const message = `"${name}${versions}" is not a package of the index. Give its name, and a version such as 1.2.3 or >=1,<2.`;
  throw new CollectError('install-failed', message);
}

/** A pin from before the source was changed to another package, version or extras does not hold. */
function pinnedPackage({ project, versions }: Request, { pin }: CollectOptions): PythonLockfile | null {
  if (!pin || !isPythonLockfile(pin.lockfile)) return null;
  const lockfile = parsePythonLockfile(pin.lockfile);
  const wanted = versions === '' || satisfies(pin.version, versions, { prereleases: true });
  return wanted && lockfile.requirements[0] === `${project}==${pin.version}` ? lockfile : null;
}

/** An exact version falls back on its last resolution while the index is down. A range cannot. */
async function resolvePackage({ name, project, versions }: Request, options: CollectOptions): Promise<PythonLockfile> {
  const wanted = { requirements: [project + versions], constraints: [] };
  try {
    const resolved = await resolveRequirements(wanted, findPythons(), project + versions, options);
    const lockfile = { ...resolved, requirements: [`${project}==${distributionOf(name, resolved).version}`] };
    await rememberResolution(lockfile, options);
    return lockfile;
  } catch (error) {
    return lastResolution(error, wanted, options);
  }
}

function distributionOf(name: string, { distributions }: PythonLockfile): Distribution {
  const own = distributions.find((distribution) => distribution.name === name);
  if (own) return own;
  throw new CollectError('install-failed', `The lockfile does not pin ${name}.`);
}

/** As uvx does, the one named like the package; else, as pipx does, its only one. */
function chooseScript(bin: string | null, { name, scripts }: Distribution, { distributions }: PythonLockfile): string {
  const installed = [...scripts, ...distributions.flatMap((distribution) => distribution.scripts), 'python', 'python3'];
  const only = scripts.length === 1 ? scripts[0] : undefined;
  const chosen = bin ?? installed.find((script) => normalName(script) === name) ?? only;
  if (chosen !== undefined && installed.includes(chosen) && !chosen.includes('/')) return chosen;
  const problem = bin === null ? 'has several programs' : `has no program "${bin}"`;
  throw new CollectError(
    'install-failed',
    scripts.length > 0
      ? `${name} ${problem}. Name one of ${scripts.join(', ')} in the launch command: uvx --from ${name} PROGRAM.`
      : `${name} has no program. If it runs as a module, launch it so: uvx --from ${name} python -m MODULE.`,
  );
}
