import path from 'node:path';
import { satisfies, validRange } from '@renovatebot/pep440';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { canonicalJson } from '@/lib/platform/hash';
import { CollectError } from '../collect-error';
import { realPathOf, statOf } from '../paths';
import { installLocked } from '../pypi/install';
import { isPythonLockfile, parsePythonLockfile, pythonLockfileText, type PythonLockfile } from '../pypi/lockfile';
import { entriesOf, findPythons, INSTALL_PYTHON, versionOfProgram, type Python } from '../pypi/pythons';
import { NOT_FROM_INDEX, requiredName } from '../pypi/requirement';
import { lastResolution, rememberResolution, resolveRequirements, type Wanted } from '../pypi/resolve';
import type { Mount } from '../sandbox/spec';
import { isPython } from './interpreter';
import type { CommandPlan } from './plan-command';
import type { PythonLaunch } from './python-launch';
import { readInlineProject, readProject, readRequirements, readUvLock, type PythonProject } from './python-project';

export interface PythonDependencies {
  version: string | null;
  lockfile: string;
  install(): Promise<Mount[]>;
}

/** Null for a server that is not in Python, has a virtual environment, or finds all that it declares installed. */
export async function pythonDependencies(
  { interpreter, files, named }: CommandPlan,
  launch: PythonLaunch | null,
  label: string,
  options: CollectOptions,
): Promise<PythonDependencies | null> {
  if (!isPython(interpreter) || interpreter.environment) return null;
  const inline = named[0] === undefined ? null : readInlineProject(named[0]);
  const root = inline ? null : (launch?.project ?? files.find((file) => statOf(file)?.isDirectory()) ?? null);
  const project = inline ?? (root === null ? null : readProject(root));
  const extras = (launch?.extras ?? []).flatMap((extra) => project?.['optional-dependencies'][extra] ?? []);
  const declared =
    project?.dependencies.length || root === null ? (project?.dependencies ?? []) : readRequirements(root);
  const requirements = [...declared, ...extras, ...(launch?.added ?? [])];
  if (!launch && areInstalled(requirements, interpreter.program)) return null;

  const { constraints, foreign } = root === null ? { constraints: [], foreign: [] } : readUvLock(root);
  // Taking that name from the index instead would install a stranger's package.
  if (requirements.some((requirement) => foreign.includes(requiredName(requirement)))) {
    throw new CollectError('install-failed', `Gatehouse cannot install ${label}. ${NOT_FROM_INDEX}`);
  }
  const wanted = { requirements, constraints };
  const preferred = launch ? launch.python : versionOfProgram(interpreter.program);
  const lockfile =
    pinnedFor(wanted, options) ?? (await resolve(wanted, suitablePythons(project, preferred), label, options));
  return {
    version: project?.version ?? null,
    lockfile: pythonLockfileText(lockfile),
    install: () => installLocked(lockfile, label, options, root && project ? editableInstall(root, project) : {}),
  };
}

/** One with a marker may not apply here, so its absence says nothing. */
function areInstalled(requirements: string[], program: string): boolean {
  const version = `python${versionOfProgram(program)}`;
  const lib = path.join(program, '../../lib');
  const sites = [`${version}/site-packages`, 'python3/dist-packages', `../local/lib/${version}/dist-packages`];
  const installed = sites
    .flatMap((site) => entriesOf(path.join(lib, site)))
    .filter((entry) => /\.(dist|egg)-info$/.test(entry))
    .map((entry) => requiredName(path.parse(entry).name.split('-')[0] ?? ''));
  return requirements.every(
    (requirement) => requirement.includes(';') || installed.includes(requiredName(requirement)),
  );
}

function suitablePythons(project: PythonProject | null, preferred: string | null): Python[] {
  const range = project?.['requires-python'] ?? '';
  const found = findPythons(preferred);
  if (range === '' || !validRange(range)) return found;
  // Only the minor version is known, so either end of it will do.
  const suitable = found.filter(({ version }) => ['0', '99'].some((patch) => satisfies(`${version}.${patch}`, range)));
  if (suitable.length > 0) return suitable;
  const versions = found.map(({ version }) => version).join(', ');
  throw new CollectError(
    'install-failed',
    `It needs Python ${range}, and this machine has ${versions}. ${INSTALL_PYTHON}`,
  );
}

function pinnedFor(wanted: Wanted, { pin }: CollectOptions): PythonLockfile | null {
  if (!pin || !isPythonLockfile(pin.lockfile)) return null;
  const pinned = parsePythonLockfile(pin.lockfile);
  const { requirements, constraints } = pinned;
  return canonicalJson({ requirements, constraints }) === canonicalJson(wanted) ? pinned : null;
}

async function resolve(
  wanted: Wanted,
  pythons: Python[],
  label: string,
  options: CollectOptions,
): Promise<PythonLockfile> {
  try {
    const lockfile = await resolveRequirements(wanted, pythons, label, options);
    await rememberResolution(lockfile, options);
    return lockfile;
  } catch (error) {
    return lastResolution(error, wanted, options);
  }
}

/** What `pip install -e` would leave, without a build: the project can be imported, and can look up its own version. */
function editableInstall(root: string, { name, version }: PythonProject): Record<string, string> {
  if (name === null) return {};
  const folders = [path.join(root, 'src'), root].filter((folder) => realPathOf(folder) === folder);
  const metadata = `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version ?? 0}\n`;
  return {
    '_project.pth': folders.join('\n'),
    [`${requiredName(name).replaceAll('-', '_')}-${version ?? 0}.dist-info/METADATA`]: metadata,
  };
}
