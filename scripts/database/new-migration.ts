import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { MIGRATIONS_DIR } from '@/lib/platform/migrate';
import { schemaDifference } from './schema-difference';

const name = process.argv.slice(2).join('_').toLowerCase().replaceAll('-', '_');
if (!/^\w{1,100}$/.test(name)) {
  console.error('Name the migration in letters, digits and underscores: npm run db:migration add_alerts');
  process.exit(2);
}

const sql = await schemaDifference();
if (sql) {
  const folder = join(MIGRATIONS_DIR, `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'migration.sql'), sql);
  writeFileSync(join(MIGRATIONS_DIR, 'migration_lock.toml'), 'provider = "postgresql"\n');
  console.log(`Wrote ${relative(process.cwd(), folder)}/migration.sql. Read it before you commit it.`);
} else {
  console.log('The migrations already match the schema, so nothing was written.');
}
