import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { recall, remember, withWorkFolder } from '../cache';
import { CollectError } from '../collect-error';
import { buildRequirements, builtWheel } from './build-source';
import { describeWheels, keepFile, type CachedFile } from './files';
import { chosenIndex } from './index-settings';
import { FILE_NAME, parsePythonLockfile, pythonLockfileText, type Distribution, type PythonLockfile } from './lockfile';
import { pipDownload, type Job } from './pip';
import { failedFor } from './pip-failure';
import { entriesOf, type Python } from './pythons';
import { isIndexRequirement, refuseForeign, requiredName } from './requirement';

export type Wanted = Pick<PythonLockfile, 'requirements' | 'constraints'>;

const MAX_BUILDS = 10;

/** Asks the index what the requirements come to today, on the first Python that they allow. */
export async function resolveRequirements(
  wanted: Wanted,
  pythons: Python[],
  label: string,
  options: CollectOptions,
): Promise<PythonLockfile> {
  refuseForeign([...wanted.requirements, ...wanted.constraints], label);
  let firstFailure: unknown;
  for (const python of pythons) {
    try {
      const distributions = await resolveWithBuilds(wanted, { python, label, options });
      return { ecosystem: 'pypi', lockfileVersion: 1, python: python.version, ...wanted, distributions };
    } catch (error) {
      firstFailure ??= error;
      if (!failedFor(error, 'python', 'no-pip')) throw error;
    }
  }
  throw firstFailure;
}

const keyOf = ({ requirements, constraints }: Wanted): string =>
  JSON.stringify(['pypi', chosenIndex(), requirements, constraints]);

export function rememberResolution(lockfile: PythonLockfile, { cacheDir }: CollectOptions): Promise<void> {
  return remember(cacheDir, keyOf(lockfile), pythonLockfileText(lockfile));
}

/** What these very requirements last came to, if the failure is that the index is down. */
export async function lastResolution(error: unknown, wanted: Wanted, options: CollectOptions): Promise<PythonLockfile> {
  const earlier = failedFor(error, 'down') ? await recall(options.cacheDir, keyOf(wanted)) : null;
  if (earlier === null) throw error;
  options.onProgress?.('The index cannot be reached; using the cached packages');
  return parsePythonLockfile(earlier);
}

/** pip sees wheels only. For a requirement that has none, one is built in the sandbox, and pip starts over. */
async function resolveWithBuilds(wanted: Wanted, job: Job): Promise<Distribution[]> {
  const built = new Map<string, { wheel: string; source: CachedFile; builtWith: Distribution[] }>();
  for (;;) {
    try {
      const folders = [...built.values()].map(({ wheel }) => path.dirname(wheel));
      return (await resolveWheels(wanted, folders, job)).map((distribution) => {
        const made = built.get(distribution.name);
        const isBuilt = made && path.basename(made.wheel) === distribution.filename;
        return isBuilt ? { ...distribution, ...made.source, builtWith: made.builtWith } : distribution;
      });
    } catch (error) {
      const unmet = failedFor(error, 'absent', 'version', 'python') ? error.unmet : null;
      if (!unmet || !isIndexRequirement(unmet) || built.has(requiredName(unmet)) || built.size >= MAX_BUILDS)
        throw error;
      const source = await fetchSource(unmet, job).catch((second: unknown) => {
        throw failedFor(second, 'absent') || failedFor(error, 'python') ? error : second;
      });
      const requirements = await buildRequirements(source, job);
      const tools = { ...job, label: `the build tools of ${source.filename}` };
      refuseForeign(requirements, tools.label);
      const builtWith = await resolveWheels({ requirements, constraints: [] }, [], tools);
      const wheel = await builtWheel(source, builtWith, job);
      if (requiredName(path.basename(wheel).split('-')[0] ?? '') !== requiredName(unmet)) {
        throw new CollectError('install-failed', `${source.filename} builds a package of another name.`);
      }
      built.set(requiredName(unmet), { wheel, source, builtWith });
    }
  }
}

async function resolveWheels(
  { requirements, constraints }: Wanted,
  links: string[],
  job: Job,
): Promise<Distribution[]> {
  if (requirements.length === 0) return [];
  return withWorkFolder(job.options.cacheDir, async (work) => {
    const [list, folder] = [path.join(work, 'constraints.txt'), path.join(work, 'wheels')];
    await writeFile(list, constraints.join('\n'));
    const args = ['-c', list, ...links.map((link) => `--find-links=${link}`), '--', ...requirements];
    await pipDownload('wheels', args, folder, `Resolving ${job.label}`, job);
    return describeWheels(entriesOf(folder), job);
  });
}

function fetchSource(requirement: string, job: Job): Promise<CachedFile> {
  return withWorkFolder(job.options.cacheDir, async (folder) => {
    await pipDownload('source', ['--', requirement], folder, `Resolving ${job.label}`, job);
    const [file = ''] = entriesOf(folder);
    if (FILE_NAME.test(path.basename(file))) return keepFile(file, job);
    throw new CollectError('install-failed', `${requirement} has no wheel, and no source as .tar.gz or .zip.`);
  });
}
