import type { IncomingMessage } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import zlib from 'node:zlib';
import { MEGABYTE } from '../limits';

export const MAX_BODY_BYTES = MEGABYTE;
const BODY_TIMEOUT_MS = 3000;
const DECODERS = new Map<string, () => Transform>([
  ['gzip', zlib.createUnzip],
  ['x-gzip', zlib.createUnzip],
  ['deflate', zlib.createUnzip],
  ['br', zlib.createBrotliDecompress],
]);

/** The start of the body, decompressed if it can be. A body that breaks off or stalls gives what came. */
export async function readBody(request: IncomingMessage): Promise<Buffer> {
  const sent = await readStart(request);
  const decoder = DECODERS.get(request.headers['content-encoding']?.trim().toLowerCase() ?? '')?.();
  if (!decoder) return sent;
  const decoded = await readStart(decoder.end(sent));
  decoder.destroy();
  return decoded.length > 0 ? decoded : sent;
}

function readStart(stream: Readable): Promise<Buffer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const keep = (chunk: Buffer): void => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes >= MAX_BODY_BYTES) finish();
    };
    const finish = (): void => {
      clearTimeout(timer);
      stream.off('data', keep).off('end', finish).off('close', finish);
      resolve(Buffer.concat(chunks.splice(0), Math.min(bytes, MAX_BODY_BYTES)));
    };
    const timer = setTimeout(finish, BODY_TIMEOUT_MS).unref();
    stream.on('data', keep).on('end', finish).on('close', finish);
    stream.on('error', () => undefined);
  });
}
