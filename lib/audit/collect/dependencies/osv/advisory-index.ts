import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm, writeFile, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../parse-json';
import { entrySchema, type Entry } from './record';

// One file for each ecosystem: the header's length, the header, then buckets of lines, one line for each entry.
// A lookup reads one bucket. The file is replaced by a rename, so a reader sees one import whole.

const BUCKETS = 8192;
const LENGTH_DIGITS = 10;
const MAX_HEADER_BYTES = 1024 * 1024;

const summarySchema = z.object({
  /** Such as `npm` or `Debian`. */
  family: z.string(),
  /** Those that it has records for, such as `Debian:12`. */
  ecosystems: z.array(z.string()),
  records: z.number(),
  /** When its newest record was modified. */
  newest: z.iso.datetime(),
  importedAt: z.iso.datetime(),
});
export type IndexSummary = z.infer<typeof summarySchema>;

const headerSchema = z.object({
  format: z.literal(1),
  summary: summarySchema,
  offsets: z.array(z.number().int().min(0)).length(BUCKETS + 1),
});

const bucketOf = (name: string): number => createHash('sha256').update(name).digest().readUInt16BE() % BUCKETS;
const fileOf = (folder: string, family: string): string => path.join(folder, `${family}.index`);
const prefixOf = (name: string): string => `${JSON.stringify(name)}\t`;

export interface IndexWriter {
  /** Gives the size that it adds. */
  add(entry: Entry): number;
  save(folder: string, summary: IndexSummary): Promise<void>;
}

export function indexWriter(): IndexWriter {
  const buckets = Array.from({ length: BUCKETS }, (): Buffer[] => []);
  return {
    add(entry) {
      const line = Buffer.from(`${prefixOf(entry.name)}${JSON.stringify(entry)}\n`);
      buckets[bucketOf(entry.name)]?.push(line);
      return line.length;
    },
    async save(folder, summary) {
      let end = 0;
      const offsets = [0, ...buckets.map((lines) => (end += lines.reduce((sum, line) => sum + line.length, 0)))];
      const header = Buffer.from(JSON.stringify({ format: 1, summary, offsets }));
      function* parts(): Generator<Buffer> {
        yield Buffer.concat([Buffer.from(String(header.length).padStart(LENGTH_DIGITS, '0')), header]);
        for (const lines of buckets) if (lines.length > 0) yield Buffer.concat(lines);
      }
      const draft = path.join(folder, `${randomUUID()}.tmp`);
      await mkdir(folder, { recursive: true });
      try {
        await writeFile(draft, parts());
        await rename(draft, fileOf(folder, summary.family));
      } finally {
        await rm(draft, { force: true });
      }
    },
  };
}

export interface AdvisoryIndex {
  summary: IndexSummary;
  /** Of every version of a package. */
  entriesOf(name: string): Promise<Entry[]>;
  close(): Promise<void>;
}

async function textAt(file: FileHandle, start: number, length: number): Promise<string> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, start);
  return buffer.toString('utf8', 0, bytesRead);
}

/** Null when that ecosystem was never imported. */
export async function openIndex(folder: string, family: string): Promise<AdvisoryIndex | null> {
  const file = await open(fileOf(folder, family)).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return null;
    throw new Error(`The imported ${family} advisories cannot be read (${error.code}).`);
  });
  if (!file) return null;
  const damaged = (): never => {
    throw new Error(`The imported ${family} advisories are damaged. Import them again.`);
  };
  try {
    const length = Number(await textAt(file, 0, LENGTH_DIGITS));
    if (!Number.isInteger(length) || length <= 0 || length > MAX_HEADER_BYTES) damaged();
    const { summary, offsets } = parseJson(await textAt(file, LENGTH_DIGITS, length), headerSchema) ?? damaged();
    const body = LENGTH_DIGITS + length;
    if ((await file.stat()).size !== body + (offsets.at(-1) ?? 0)) damaged();
    return {
      summary,
      async entriesOf(name) {
        const [start = 0, end = 0] = offsets.slice(bucketOf(name), bucketOf(name) + 2);
        const prefix = prefixOf(name);
        return (await textAt(file, body + start, end - start))
          .split('\n')
          .filter((line) => line.startsWith(prefix))
          .map((line) => parseJson(line.slice(prefix.length), entrySchema) ?? damaged());
      },
      close: () => file.close(),
    };
  } catch (error) {
    await file.close();
    throw error;
  }
}
