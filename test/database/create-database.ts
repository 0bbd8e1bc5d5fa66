import { randomBytes } from 'node:crypto';
import { inject } from 'vitest';
import { withConnection } from '@/lib/platform/postgres-connection';

function urlOf(database: string) {
  const url = new URL(inject('templateUrl'));
  url.pathname = database;
  return url.href;
}

/** A new database in the run's PostgreSQL, which is deleted with it. Returns its address. */
export async function createDatabase(contents: 'migrated' | 'empty') {
  const name = `test_${randomBytes(8).toString('hex')}`;
  const template = contents === 'migrated' ? new URL(inject('templateUrl')).pathname.slice(1) : 'template0';
  await withConnection(urlOf('postgres'), (client) => client.query(`CREATE DATABASE ${name} TEMPLATE ${template}`));
  return urlOf(name);
}
