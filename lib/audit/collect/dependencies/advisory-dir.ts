import path from 'node:path';

/** Where imported advisories are kept. The command and the portal's workers ask here, so one import serves both. */
export function advisoryDirIn(dataDir: string): string {
  return path.resolve(process.env.GATEHOUSE_ADVISORY_DIR?.trim() || path.join(dataDir, 'advisories'));
}
