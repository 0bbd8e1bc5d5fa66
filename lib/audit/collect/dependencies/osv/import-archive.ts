import { readFile, stat } from 'node:fs/promises';
import { decode } from '@/lib/audit/import/document/decode';
import { textAt } from '@/lib/audit/import/values';
import { tryJson } from '@/lib/audit/snapshot/json';
import { AppError, isAppError, messageOf } from '@/lib/platform/errors';
import { readArchive, type ArchiveEntry } from '../../contents/read-archive';
import { MEGABYTE } from '../../limits';
import { indexWriter, type IndexSummary, type IndexWriter } from './advisory-index';
import { entriesOf, familyOf } from './record';
import { VERSION_ORDERS } from './version-order';

const LIMITS = { entries: 2_000_000, bytes: 40_000 * MEGABYTE };
const MAX_RECORD_BYTES = 64 * MEGABYTE;
const MAX_INDEX_BYTES = 2000 * MEGABYTE;
const MAX_HELD_BYTES = 512 * MEGABYTE;
const MAX_RELEASES = 500;

export interface Imported {
  indexes: IndexSummary[];
  withdrawn: number;
  /** JSON files that are no OSV record. */
  unreadable: number;
}

interface Family {
  writer: IndexWriter;
  ecosystems: Set<string>;
  records: number;
  /** Some record is about this ecosystem alone. */
  alone: boolean;
  newest: number;
}

/** A zip on the disk costs several reads for each record, and there are hundreds of thousands. */
async function inMemoryIfSmall(archive: string | Buffer): Promise<string | Buffer> {
  return typeof archive === 'string' && (await stat(archive)).size <= MAX_HELD_BYTES ? readFile(archive) : archive;
}

async function recordIn(file: ArchiveEntry): Promise<unknown> {
  if (file.size > MAX_RECORD_BYTES) return undefined;
  const bytes = await file.read();
  try {
    return tryJson(bytes.toString()) ?? JSON.parse(decode(bytes));
  } catch {
    return undefined;
  }
}

/** Replaces the advisories of each ecosystem that the archive is of. If it is refused, the earlier ones stay. */
export async function importArchive(archive: string | Buffer, folder: string, signal?: AbortSignal): Promise<Imported> {
  const families = new Map<string, Family>();
  const now = Date.now();
  let [records, withdrawn, unreadable, size] = [0, 0, 0, 0];

  async function add(file: ArchiveEntry): Promise<void> {
    if (file.type !== 'file' || !file.path.endsWith('.json') || /(^|\/)\._/.test(file.path)) return;
    const record = await recordIn(file);
    const entries = entriesOf(record);
    if (entries === null) return void unreadable++;
    if (textAt(record, 'withdrawn')) withdrawn++;
    if (entries.length > 0) records++;
    const names = new Set(entries.map(({ ecosystem }) => familyOf(ecosystem)));
    for (const name of [...names].filter((one) => VERSION_ORDERS.has(one))) {
      const family = families.get(name) ?? {
        writer: indexWriter(),
        ecosystems: new Set(),
        records: 0,
        alone: false,
        newest: 0,
      };
      families.set(name, family);
      family.records++;
      family.alone ||= names.size === 1;
      family.newest = Math.max(family.newest, Math.min(now, Date.parse(textAt(record, 'modified') ?? '') || 0));
      for (const entry of entries.filter(({ ecosystem }) => familyOf(ecosystem) === name)) {
        if (family.ecosystems.size < MAX_RELEASES) family.ecosystems.add(entry.ecosystem.slice(0, 100));
        // A distribution's long lists of versions only spell out its ranges.
        const spelledOut = entry.ecosystem !== name && entry.ranges.length > 0;
        size += family.writer.add(spelledOut ? { ...entry, versions: [] } : entry);
      }
    }
    if (size > MAX_INDEX_BYTES)
      throw new AppError('too-large', 'The archive is too large. Import one ecosystem at a time.');
  }
  const reading = inMemoryIfSmall(archive).then((source) => readArchive(source, add, { limits: LIMITS, signal }));
  await reading.catch((error: unknown) => {
    throw isAppError(error) ? error : new AppError('invalid', `${messageOf(error)} Nothing was imported.`);
  });

  // npm's archive has the few records that also name a Python package. They must not pass for all of Python's.
  const covered = [...families].filter(([, family]) => family.alone || family.records === records);
  if (covered.length === 0) {
    const known = [...VERSION_ORDERS.keys()].join(', ');
    throw new AppError(
      'invalid',
      `The archive has no OSV record for any of ${known}. Give OSV’s all.zip for one of them.`,
    );
  }
  const indexes: IndexSummary[] = [];
  for (const [name, family] of covered) {
    const times = { newest: new Date(family.newest).toISOString(), importedAt: new Date(now).toISOString() };
    const summary = { family: name, ecosystems: [...family.ecosystems].sort(), records: family.records, ...times };
    await family.writer.save(folder, summary).catch((error: unknown) => {
      throw new AppError('unavailable', `Cannot write to ${folder} (${messageOf(error)}). Set GATEHOUSE_ADVISORY_DIR.`);
    });
    indexes.push(summary);
  }
  return { indexes, withdrawn, unreadable };
}
