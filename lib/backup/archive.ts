// A backup is MAGIC, a gzip stream of parts, and the SHA-256 of both. A part is a run of chunks, each after its length,
// and ends with an empty one. So neither side needs a part's size beforehand, or holds it in memory.
import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { AppError } from '@/lib/platform/errors';

const MAGIC = Buffer.from('GATEHOUSE BACKUP\n');
const CHECKSUM_BYTES = 32;
const LENGTH_BYTES = 4;
const MAX_CHUNK_BYTES = 1 << 20;

export type Part = AsyncIterable<Buffer> | Iterable<Buffer>;

const damaged = (): AppError =>
  new AppError(
    'invalid',
    'This backup is damaged or cut short, so nothing was changed. Copy it again, or use another.',
  );

async function* framed(parts: AsyncIterable<Part>): AsyncGenerator<Buffer> {
  for await (const part of parts) {
    for await (const bytes of part) {
      for (let start = 0; start < bytes.length; start += MAX_CHUNK_BYTES) {
        const chunk = bytes.subarray(start, start + MAX_CHUNK_BYTES);
        const length = Buffer.alloc(LENGTH_BYTES);
        length.writeUInt32BE(chunk.length);
        yield Buffer.concat([length, chunk]);
      }
    }
    yield Buffer.alloc(LENGTH_BYTES);
  }
}

/** A failure at either end surfaces when the result is read. */
const through = (source: Readable, transform: NodeJS.ReadWriteStream): AsyncIterable<Buffer> =>
  pipeline(source, transform, () => {}) as AsyncIterable<Buffer>;

export async function* writeArchive(parts: AsyncIterable<Part>): AsyncGenerator<Buffer> {
  const hash = createHash('sha256').update(MAGIC);
  yield MAGIC;
  for await (const bytes of through(Readable.from(framed(parts)), createGzip({ level: constants.Z_BEST_SPEED }))) {
    hash.update(bytes);
    yield bytes;
  }
  yield hash.digest();
}

async function bytesAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function* bytesBetween(file: FileHandle, start: number, end: number): AsyncGenerator<Buffer> {
  for (let at = start; at < end; at += MAX_CHUNK_BYTES) yield bytesAt(file, at, Math.min(MAX_CHUNK_BYTES, end - at));
}

/** Returns where the checksum starts. */
async function verify(file: FileHandle): Promise<number> {
  const start = await bytesAt(file, 0, MAGIC.length);
  if (!start.equals(MAGIC.subarray(0, start.length))) {
    const advice = start.toString('latin1').startsWith('PGDMP') ? 'It is for pg_restore.' : 'Check its name.';
    throw new AppError('invalid', `This file was not written by \`gatehouse backup\`. ${advice}`);
  }
  const end = (await file.stat()).size - CHECKSUM_BYTES;
  if (end <= MAGIC.length) throw damaged();
  const hash = createHash('sha256');
  for await (const bytes of bytesBetween(file, 0, end)) hash.update(bytes);
  if (!hash.digest().equals(await bytesAt(file, end, CHECKSUM_BYTES))) throw damaged();
  return end;
}

/** Checks the whole file, then gives a function that reads the next part. Each must be read to its end. */
export async function openArchive(file: FileHandle): Promise<() => AsyncGenerator<Buffer>> {
  const compressed = Readable.from(bytesBetween(file, MAGIC.length, await verify(file)));
  const source = through(compressed, createGunzip())[Symbol.asyncIterator]();
  let held = Buffer.alloc(0);

  async function take(length: number): Promise<Buffer> {
    if (length > MAX_CHUNK_BYTES) throw damaged();
    while (held.length < length) {
      const next = await source.next().catch(() => null);
      if (!next || next.done) throw damaged();
      held = Buffer.concat([held, next.value]);
    }
    const taken = held.subarray(0, length);
    held = held.subarray(length);
    return taken;
  }

  return async function* nextPart() {
    for (let length; (length = (await take(LENGTH_BYTES)).readUInt32BE()) > 0;) yield await take(length);
  };
}
