import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Mount } from '../sandbox/spec';
import { builtWheel } from './build-source';
import { mountEnvironment } from './environment';
import { cachedPathOf, fetchPinned } from './files';
import { isWheel, pythonLockfileText, type PythonLockfile } from './lockfile';
import { pythonOfVersion } from './pythons';

/** Mounts exactly these distributions. Once they are cached, neither pip nor an index is needed. */
export function installLocked(
  lockfile: PythonLockfile,
  label: string,
  options: CollectOptions,
  siteFiles: Record<string, string> = {},
): Promise<Mount[]> {
  const job = { python: pythonOfVersion(lockfile.python), label, options };
  async function wheels(): Promise<string[]> {
    await fetchPinned(lockfile.distributions, job);
    const files: string[] = [];
    for (const file of lockfile.distributions) {
      files.push(isWheel(file) ? cachedPathOf(file, job) : await builtWheel(file, file.builtWith ?? [], job));
    }
    return files;
  }
  return mountEnvironment(pythonLockfileText(lockfile), wheels, job, siteFiles);
}
