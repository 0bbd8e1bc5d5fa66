import { checkSettings } from '@/lib/platform/config';
import { messageOf } from '@/lib/platform/errors';
import { withConnection } from '@/lib/platform/postgres-connection';
import { resolveDataDir } from '../data-dir';
import { outsideDatabaseUrl } from '../prepare-database';
import { describeNeed, findInstalled, OLDEST_MAJOR } from './installed';
import { clusterLayout, clusterNeed } from './layout';
import { postgresAdvice } from './obtain';

export interface PostgresStatus {
  ok: boolean;
  detail: string;
  fix: string | null;
}

async function describeOutside(url: string): Promise<PostgresStatus> {
  checkSettings({ DATABASE_URL: url });
  const { rows } = await withConnection(url, (client) => client.query('SHOW server_version'));
  const major = Number.parseInt(rows[0].server_version);
  const ok = major >= OLDEST_MAJOR;
  return {
    ok,
    detail: `PostgreSQL ${major} at ${new URL(url).host}, from DATABASE_URL`,
    fix: ok ? null : `Upgrade the server to PostgreSQL ${OLDEST_MAJOR} or newer.`,
  };
}

function describeEmbedded(): PostgresStatus {
  const need = clusterNeed(clusterLayout(resolveDataDir()));
  const binaries = findInstalled(need);
  if (binaries) return { ok: true, detail: `PostgreSQL ${binaries.major} in ${binaries.folder}`, fix: null };
  return {
    ok: false,
    detail: `${describeNeed(need)} is not installed; the first start will try to install it`,
    fix: postgresAdvice(need),
  };
}

/** The database that a start would use. Installs and starts nothing. */
export async function describePostgres(): Promise<PostgresStatus> {
  const url = outsideDatabaseUrl();
  try {
    return url ? await describeOutside(url) : describeEmbedded();
  } catch (error) {
    return {
      ok: false,
      detail: messageOf(error instanceof AggregateError ? error.errors[0] : error),
      fix: url ? 'Check DATABASE_URL and that the server is running.' : 'Correct or unset GATEHOUSE_POSTGRES_BIN.',
    };
  }
}
