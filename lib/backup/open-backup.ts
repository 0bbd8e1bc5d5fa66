import type { FileHandle } from 'node:fs/promises';
import { json } from 'node:stream/consumers';
import { AppError } from '@/lib/platform/errors';
import { readMigrations, type Migration } from '@/lib/platform/migrate';
import { openArchive } from './archive';
import { manifestSchema, type Manifest } from './schemas';

export interface Backup {
  manifest: Manifest;
  /** The migrations that its tables had, and those that have come since. */
  migrations: { had: Migration[]; since: Migration[] };
  /** The rows of the manifest's next table. */
  nextTable(): AsyncIterable<Buffer>;
}

const newer = (sign: string): AppError =>
  new AppError('conflict', `This backup is from a newer Gatehouse: ${sign}. Update Gatehouse, then restore it.`);

/** Refuses, before any database is touched, a file that is damaged or that this release cannot restore. */
export async function openBackup(file: FileHandle, migrationsFolder?: string): Promise<Backup> {
  const nextPart = await openArchive(file);
  const { data: manifest } = manifestSchema.safeParse(await json(nextPart()).catch(() => null));
  if (!manifest) throw newer('its format is unknown');

  const known = readMigrations(migrationsFolder);
  for (const { name, checksum } of manifest.migrations) {
    const own = known.find((migration) => migration.name === name);
    if (!own) throw newer(`version ${manifest.gatehouse}, with the migration ${name}`);
    if (own.checksum !== checksum) {
      throw new AppError(
        'conflict',
        `This backup has another migration ${name}. Restore it with the release that took it.`,
      );
    }
  }
  const had = known.filter((own) => manifest.migrations.some(({ name }) => name === own.name));
  return { manifest, migrations: { had, since: known.filter((own) => !had.includes(own)) }, nextTable: nextPart };
}
