import { spawn } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline, type Duplex } from 'node:stream';
import zlib from 'node:zlib';
import { CollectError } from '../collect-error';
import { programsOnPath } from '../paths';
import { installCommand } from '../sandbox/probe';

const CHUNK_BYTES = 256 * 1024;
const GZIP = /^1f8b/;
/** A frame, or a skippable one. */
const ZSTD = /^(28b52ffd|5.2a4d18)/;

/** Node has zstd from 22.15 on. */
const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Duplex };

async function* throughZstdProgram(file: string): AsyncGenerator<Buffer> {
  const [program] = programsOnPath('zstd');
  if (!program) {
    throw new CollectError('unsupported', `This image’s layers need zstd to unpack. Fix: ${installCommand('zstd')}`);
  }
  const child = spawn(program, ['--decompress', '--stdout', '--', file], { stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = new Promise((resolve) => child.once('close', resolve).once('error', resolve));
  try {
    yield* child.stdout;
    if ((await ended) !== 0) throw new Error('zstd cannot read it');
  } finally {
    child.kill();
  }
}

/** A layer's tar stream. As in Docker, its first bytes decide the compression, since media types are often wrong. */
export async function* decompressed(file: string): AsyncGenerator<Buffer> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(4), 0, 4, 0).finally(() => handle.close());
  const magic = buffer.toString('hex');
  const raw = () => createReadStream(file, { highWaterMark: CHUNK_BYTES });
  // An error reaches the reader through the last stream.
  const through = (decoder: Duplex): Duplex => pipeline(raw(), decoder, () => undefined);
  if (GZIP.test(magic)) yield* through(zlib.createGunzip({ chunkSize: CHUNK_BYTES }));
  else if (!ZSTD.test(magic)) yield* raw();
  else yield* createZstdDecompress ? through(createZstdDecompress()) : throughZstdProgram(file);
}
