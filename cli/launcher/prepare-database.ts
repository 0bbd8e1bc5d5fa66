import { counted } from '@/lib/audit/text/shorten';
import { config } from '@/lib/platform/config';
import { AppError, isAppError, messageOf } from '@/lib/platform/errors';
import { migrate } from '@/lib/platform/migrate';
import { say } from './terminal';

export function outsideDatabaseUrl(): string | null {
  return process.env.DATABASE_URL?.trim() || null;
}

/** Turns a failure of the driver into one that names the database, without its password. */
export function explainDatabaseError(url: string, error: unknown): AppError {
  if (isAppError(error)) return error;
  const { host, pathname } = new URL(url);
  // A name with several addresses fails with an AggregateError, whose own message is empty.
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return new AppError(
    'unavailable',
    `Cannot use the database at ${host}${pathname}: ${cause}. Check DATABASE_URL and that the server is running.`,
  );
}

/** Makes `url` this process's database and brings it up to date. */
export async function prepareDatabase(url: string): Promise<void> {
  process.env.DATABASE_URL = url;
  try {
    const { length } = await migrate(url);
    if (length > 0) say(`Applied ${counted(length, 'database migration')}.`);
  } catch (error) {
    throw explainDatabaseError(url, error);
  }
}

/** Fails a start whose REDIS_URL leads nowhere, which would otherwise look healthy and audit nothing. */
export async function checkRedis(): Promise<void> {
  if (!config().redisUrl) return;
  const { checkQueues, closeQueues } = await import('@/lib/platform/queue');
  await checkQueues().finally(closeQueues);
}
