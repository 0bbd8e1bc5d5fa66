import { homedir } from 'node:os';
import path from 'node:path';

/** Where imported advisories are kept. The command and the portal's workers ask here, so one import serves both. */
export function advisoryDir(): string {
  const { GATEHOUSE_ADVISORY_DIR = '', XDG_CACHE_HOME = '' } = process.env;
  if (GATEHOUSE_ADVISORY_DIR.trim()) return path.resolve(GATEHOUSE_ADVISORY_DIR.trim());
  const base = path.isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : path.join(homedir(), '.cache');
  return path.join(base, 'gatehouse', 'audit', 'advisories');
}
