import { pipeline, type Readable } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { OutboundError } from './outbound-error';

export interface RawRequest {
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  signal: AbortSignal;
}

export interface RawReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** Decompressed. */
  body: Readable;
}

/** The Fetch standard's list: ports of mail, file, chat and other services that might obey a line of an HTTP request. */
const OTHER_PROTOCOLS = new Set(
  `1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117 119 123 135 137
  139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636 989 990 993 995 1719 1720
  1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697 10080`.split(/\s+/),
);

const DEFAULT_HEADERS = { accept: '*/*', 'accept-encoding': 'gzip, br', 'user-agent': 'Gatehouse' };

/** A proxy may compress what is compressed already. Each layer costs memory. */
const MAX_ENCODINGS = 5;

/** Lenient about the end, as browsers are: some servers label an empty body as compressed. */
function decoded(body: Readable, encoding: string): Readable {
  if (encoding === 'br') {
    return pipeline(body, createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH }), () => {});
  }
  if (!/^(gzip|x-gzip|deflate)$/.test(encoding)) return body;
  return pipeline(body, createUnzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {});
}

/** One request, with no redirect followed. `fetch` would do, but costs a sweep a fifth of its time. */
export async function sendOnce(route: Dispatcher, url: URL, { headers, ...request }: RawRequest): Promise<RawReply> {
  if (OTHER_PROTOCOLS.has(url.port)) {
    throw new OutboundError('unreachable', `Could not reach ${url.host}: its port belongs to another protocol.`);
  }
  if (url.username || url.password) {
    throw new OutboundError('unreachable', `Could not reach ${url.host}: an address may not hold a name or password.`);
  }
  const reply = await route.request({
    ...{ origin: url.origin, path: url.pathname + url.search, headers: { ...DEFAULT_HEADERS, ...headers } },
    ...request,
  });
  const encodings = String(reply.headers['content-encoding']).toLowerCase().split(',').slice(-MAX_ENCODINGS);
  const body = encodings.reduceRight<Readable>((outer, encoding) => decoded(outer, encoding.trim()), reply.body);
  // Whoever reads it hears of the error. One that nobody reads must not end the process.
  return { status: reply.statusCode, headers: reply.headers, body: body.on('error', () => {}) };
}
