import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DEMO_FILE } from '@/lib/demo/marker';
import { AppError } from '@/lib/platform/errors';
import { KEY_FILE } from '@/lib/platform/keyring';
import { PUBLIC_KEY_FILE } from '@/lib/platform/signature';
import { resolveDataDir } from '../data-dir';
import { clusterLayout } from '../postgres/layout';

/** One with its database and key elsewhere still has the last. */
const INSTALLATION_FILES = [KEY_FILE, PUBLIC_KEY_FILE];

const isDemoFolder = (folder: string): boolean => existsSync(join(folder, DEMO_FILE));

/** Beside the real folder unless one is given. It only looks, so a real folder is refused untouched. */
export function demoDataDir(given?: string): string {
  const usual = resolveDataDir(given);
  const folder = given || isDemoFolder(usual) ? usual : `${usual}-demo`;
  const isInUse =
    existsSync(clusterLayout(folder).home) || INSTALLATION_FILES.some((name) => existsSync(join(folder, name)));
  if (isDemoFolder(folder) || !isInUse) return folder;
  throw new AppError(
    'conflict',
    `${folder} holds a real installation, which the demo never touches. Give --data-dir a new folder.`,
  );
}

export function refuseDemoFolder(folder: string): void {
  if (!isDemoFolder(folder)) return;
  throw new AppError(
    'conflict',
    `${folder} holds the demo, whose sign-ins are public. Add --demo to open it, or give another --data-dir for real use.`,
  );
}
