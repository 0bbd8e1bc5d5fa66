import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, inflateRawSync } from 'node:zlib';
import tar from 'tar-stream';
import yauzl from 'yauzl';
import { messageOf } from '@/lib/platform/errors';
import { CollectError } from '../collect-error';
import { ARCHIVE_LIMITS, budgetOf, safePath, type ArchiveLimits, type Budget } from './archive-limits';
import type { Contents } from './contents';

export interface ArchiveEntry {
  /** From the root, with forward slashes. Never empty, and never leads out. It may come twice: the last one counts. */
  path: string;
  type: 'file' | 'directory' | 'symlink' | 'hardlink' | 'other';
  size: number;
  mode: number;
  /** The content. Take it at most once, in one of the two ways, before the visit ends. */
  chunks(): AsyncIterable<Buffer>;
  read(): Promise<Buffer>;
}

export interface ArchiveOptions {
  /** Its name in errors. */
  label?: string;
  limits?: Partial<ArchiveLimits>;
  signal?: AbortSignal;
}

type RawEntry = Omit<ArchiveEntry, 'read'>;
type Archive = string | Buffer;

const UNREAD_FORMATS = { zstd: '28b52ffd', xz: 'fd377a585a00', bzip2: '425a68' };
const TAR_TYPES: Record<string, ArchiveEntry['type']> = {
  ...{ file: 'file', 'contiguous-file': 'file', directory: 'directory' },
  ...{ symlink: 'symlink', link: 'hardlink' },
};
const [FILE_TYPE, SYMLINK] = [0o170000, 0o120000];
const SMALL_ENTRY_BYTES = 256 * 1024;

/**
 * Visits the entries of a tar, tar.gz or zip (a file's path, or the bytes) one at a time, and writes nothing.
 * Gives those that were passed over for an unsafe path. Throws a CollectError for a damaged archive or one past a
 * limit, and whatever `visit` throws.
 */
export async function readArchive(
  archive: Archive,
  visit: (entry: ArchiveEntry) => void | Promise<void>,
  { label = 'The archive', limits, signal }: ArchiveOptions = {},
): Promise<Contents['omitted']> {
  const { head, size } = await headOf(archive);
  const format = Object.entries(UNREAD_FORMATS).find(([, magic]) => head.startsWith(magic))?.[0];
  if (format) throw new CollectError('unsupported', `${label} is packed with ${format}. Only gzip and zip are read.`);
  const budget = budgetOf(label, { ...ARCHIVE_LIMITS, ...limits }, size);
  const damaged = (error: unknown): never => {
    if (error instanceof CollectError) throw error;
    throw new CollectError('unsupported', `${label} is damaged, or is no tar or zip archive: ${messageOf(error)}`);
  };
  async function* explained<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
    try {
      yield* items;
    } catch (error) {
      damaged(error);
    }
  }

  const isZip = /^504b0(304|506)/.test(head);
  const entries = isZip ? zipEntries(archive, budget) : tarEntries(archive, head.startsWith('1f8b'), budget);
  const omitted: Contents['omitted'] = [];
  for await (const raw of explained(entries)) {
    signal?.throwIfAborted();
    const path = safePath(raw.path);
    budget.entry(path ?? '');
    if (path === null) omitted.push({ path: raw.path.slice(0, 200), reason: 'Its path is unsafe.' });
    const chunks = (): AsyncIterable<Buffer> => explained(raw.chunks());
    if (path) await visit({ ...raw, path, chunks, read: () => concat(chunks()) });
  }
  return omitted;
}

async function concat(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const all: Buffer[] = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all);
}

async function headOf(archive: Archive): Promise<{ head: string; size: number }> {
  if (typeof archive !== 'string') return { head: archive.toString('hex', 0, 8), size: archive.length };
  const file = await open(archive);
  try {
    const { buffer } = await file.read(Buffer.alloc(8), 0, 8, 0);
    return { head: buffer.toString('hex'), size: (await file.stat()).size };
  } finally {
    await file.close();
  }
}

async function* tarEntries(archive: Archive, gzipped: boolean, budget: Budget): AsyncGenerator<RawEntry> {
  const source = typeof archive === 'string' ? createReadStream(archive) : Readable.from([archive]);
  // npm accepts tars from before the ustar format. The option is missing from the library's types.
  const extract = tar.extract({ allowUnknownFormat: true } as object);
  // Counted before the parser, so that headers and padding count too.
  async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      budget.bytes(chunk.length);
      yield chunk;
    }
  }
  let failure: unknown;
  const fail = (error: Error): void => void extract.destroy((failure ??= error) as Error);
  const unpacked = gzipped ? createGunzip({ chunkSize: 256 * 1024 }) : null;
  if (unpacked) pipeline(source, unpacked).catch(fail);
  const bytes = Readable.from(counted(unpacked ?? source), { objectMode: false });
  bytes.on('error', fail).pipe(extract as unknown as NodeJS.WritableStream);
  try {
    for await (const entry of extract) {
      const { name, type, size = 0, mode = 0 } = entry.header;
      const content = (entry as AsyncIterable<Buffer>)[Symbol.asyncIterator]();
      const next = (): Promise<IteratorResult<Buffer>> =>
        content.next().catch((error: unknown) => Promise.reject(failure ?? error));
      // It has no `return`, so a visitor that stops early does not end the archive.
      const chunks = (): AsyncIterable<Buffer> => ({ [Symbol.asyncIterator]: () => ({ next }) });
      const kind = TAR_TYPES[type ?? ''] ?? 'other';
      yield { path: name, type: kind, size, mode, chunks };
      if (kind === 'directory') continue;
      while (!(await next()).done);
    }
  } finally {
    [source, unpacked, bytes].forEach((stream) => stream?.destroy());
  }
}

/** For a small entry, setting up streams costs many times more than unpacking it. */
function unpackAtOnce(packed: Buffer, { compressionMethod, uncompressedSize }: yauzl.Entry): Buffer {
  const room = { maxOutputLength: uncompressedSize + 1, chunkSize: Math.max(64, uncompressedSize + 1) };
  const bytes = compressionMethod === 0 ? packed : inflateRawSync(packed, room);
  if (bytes.length !== uncompressedSize) throw new Error('an entry does not have the size that it claims');
  return bytes;
}

async function* zipEntries(archive: Archive, budget: Budget): AsyncGenerator<RawEntry> {
  // Names are decoded here, because yauzl gives up on the whole archive at the first unsafe one.
  const options = { lazyEntries: true, autoClose: false, decodeStrings: false, validateEntrySizes: true };
  const zip = await new Promise<yauzl.ZipFile>((resolve, reject) => {
    const opened = (error: Error | null, file: yauzl.ZipFile): void => (error ? reject(error) : resolve(file));
    if (typeof archive === 'string') yauzl.open(archive, options, opened);
    else yauzl.fromBuffer(archive, options, opened);
  });
  const next = (): Promise<yauzl.Entry | undefined> =>
    new Promise((resolve, reject) => {
      for (const event of ['entry', 'end', 'error']) zip.removeAllListeners(event);
      zip.on('entry', resolve).on('end', resolve).on('error', reject).readEntry();
    });
  async function* contentOf(entry: yauzl.Entry): AsyncGenerator<Buffer> {
    const isSmall = Math.max(entry.uncompressedSize, entry.compressedSize) <= SMALL_ENTRY_BYTES;
    if (typeof archive !== 'string' && isSmall && entry.canDecodeFileData()) {
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      return yield unpackAtOnce(archive.subarray(fileDataStart, fileDataStart + entry.compressedSize), entry);
    }
    yield* await new Promise<Readable>((resolve, reject) =>
      zip.openReadStream(entry, (error, stream) => (error ? reject(error) : resolve(stream))),
    );
  }
  try {
    for (let entry = await next(); entry; entry = await next()) {
      const current = entry;
      // yauzl fails an entry that is longer than it claims.
      budget.bytes(Math.max(entry.uncompressedSize, entry.compressedSize));
      const path = yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
      const mode = entry.externalFileAttributes >>> 16;
      const type = path.endsWith('/') ? 'directory' : (mode & FILE_TYPE) === SYMLINK ? 'symlink' : 'file';
      yield { path, type, size: entry.uncompressedSize, mode: mode & 0o7777, chunks: () => contentOf(current) };
    }
  } finally {
    zip.close();
  }
}
