import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AppError } from '@/lib/platform/errors';
import { readOrCreateSecret } from '@/lib/platform/secret-file';
import { accountFor } from './account';
import type { Need } from './installed';

export const SUPERUSER = 'gatehouse';

export interface ClusterLayout {
  /** Belongs to the account that runs PostgreSQL. */
  home: string;
  data: string;
  pidFile: string;
  passwordFile: string;
  logFile: string;
}

export function clusterLayout(dataDir: string): ClusterLayout {
  const home = join(dataDir, 'postgres');
  return {
    home,
    data: join(home, 'data'),
    pidFile: join(home, 'data', 'postmaster.pid'),
    passwordFile: join(dataDir, 'postgres.password'),
    logFile: join(dataDir, 'postgres.log'),
  };
}

export function clusterNeed({ home, data }: ClusterLayout): Need {
  const versionFile = join(data, 'PG_VERSION');
  const major = existsSync(versionFile) ? Number.parseInt(readFileSync(versionFile, 'utf8')) : null;
  return { major, account: accountFor(home) };
}

export function clusterPassword({ data, passwordFile }: ClusterLayout): string {
  if (existsSync(data) && !existsSync(passwordFile)) {
    throw new AppError('unavailable', `The database's password is missing. Restore ${passwordFile} from your backup.`);
  }
  return readOrCreateSecret(passwordFile);
}

export function clusterUrl(layout: ClusterLayout, port: number, database = 'gatehouse'): string {
  const password = encodeURIComponent(clusterPassword(layout));
  // Said outright, so that a PGSSLMODE meant for another database does not apply.
  return `postgresql://${SUPERUSER}:${password}@127.0.0.1:${port}/${database}?sslmode=disable`;
}
