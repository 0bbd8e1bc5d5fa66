import type { IncomingMessage } from 'node:http';
import { INVALID_REQUEST, isJsonContentType, PARSE_ERROR } from '@modelcontextprotocol/server';
import { MEGABYTE } from '@/lib/audit/collect/limits';
import { tryJson } from '@/lib/audit/snapshot/json';
import { isDeeperThan } from '@/lib/platform/json-depth';
import { RpcError } from '../rpc';

const MAX_BYTES = 4 * MEGABYTE;
const MAX_DEPTH = 64;

export type Body = { message: unknown; bytes: number } | { fault: RpcError; status: number };

const fault = (status: number, message: string, code = INVALID_REQUEST): Body => ({
  status,
  fault: new RpcError(code, message),
});
const tooLarge = (): Body => fault(413, `The request is over ${MAX_BYTES / MEGABYTE} MB. Send less.`);

function parse(bytes: Buffer): Body {
  const message = tryJson(bytes.toString());
  if (message === undefined) return fault(400, 'The request is not JSON.', PARSE_ERROR);
  if (Array.isArray(message)) return fault(400, 'The gateway takes no batches. Send one message at a time.');
  if (isDeeperThan(message, MAX_DEPTH)) return fault(400, `The request is nested more than ${MAX_DEPTH} deep.`);
  return { message, bytes: bytes.length };
}

export function readBody(request: IncomingMessage): Promise<Body> {
  return new Promise((resolve) => {
    if (!isJsonContentType(request.headers['content-type'] ?? '')) return resolve(fault(415, 'Send application/json.'));
    if (Number(request.headers['content-length']) > MAX_BYTES) return resolve(tooLarge());
    if (request.destroyed) return resolve(fault(400, 'The request was cut short.'));
    const chunks: Buffer[] = [];
    let length = 0;
    request.on('data', (chunk: Buffer) => {
      length += chunk.length;
      if (length <= MAX_BYTES) chunks.push(chunk);
      else resolve(tooLarge());
    });
    request.once('end', () => length <= MAX_BYTES && resolve(parse(Buffer.concat(chunks))));
    request.once('error', () => resolve(fault(400, 'The request was cut short.')));
  });
}
