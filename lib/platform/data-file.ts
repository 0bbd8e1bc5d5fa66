import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { config } from './config';
import { AppError, messageOf } from './errors';

export function dataPath(name: string): string {
  return join(/* turbopackIgnore: true */ config().dataDir, name);
}

/** A small file of the data folder, or null when there is none. */
export async function readDataFile(name: string): Promise<string | null> {
  try {
    return await readFile(/* turbopackIgnore: true */ dataPath(name), 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw new AppError('unavailable', `Cannot read ${dataPath(name)} (${messageOf(error)}). Check its permissions.`);
  }
}

/** Readers see the old text or the new, whole. */
export async function writeDataFile(name: string, text: string): Promise<void> {
  const draft = dataPath(`${name}.${randomUUID()}`);
  try {
    await mkdir(config().dataDir, { recursive: true, mode: 0o700 });
    await writeFile(draft, text, { flush: true });
    await rename(draft, dataPath(name));
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new AppError('unavailable', `Cannot write ${dataPath(name)} (${messageOf(error)}). Check the data folder.`);
  }
}
