import { constants, inflateRawSync, unzipSync } from 'node:zlib';

const BASE32 = 'abcdefghijklmnopqrstuvwxyz234567';
/** Letters and digits in lower case, and 0 for all else: separators, line breaks and padding do not hide a marker. */
const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return /[a-z\d]/i.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
});
const SHORTEST = 16;
const MAX_LAYERS = 3;
/** For one search. */
const MAX_INFLATIONS = 48;
const MAX_RAW_INFLATIONS = 8;
const MAX_INFLATED_BYTES = 8 * 1024 * 1024;
const ESCAPE = /%([\da-f]{2})|\\{1,8}(?:u00|x)([\da-f]{2})|&#x([\da-f]{2});|&#(\d{2,3});|\\{1,8}([nrt/])/gi;
/** Bounded, because an open repeat overflows the stack on a long run. A longer run is unpacked in pieces. */
const BASE64_RUN = /[\w+/-]{32}[\w+/\r\n-]{0,1000000}/g;
const GZIP_IN_TEXT = /H4sI[\w+/\r\n-]{24,1000000}|1f8b08[\da-f]{32,1000000}/g;
const GZIP = Buffer.from([0x1f, 0x8b, 0x08]);

/** Finds markers in text, raw or encoded, in time linear in the text. */
export class MarkerSearch<Label> {
  /** Each marker's encodings, by their first four bytes. */
  private readonly needles = new Map<number, { bytes: Buffer; label: Label }[]>();
  private readonly mayStart = new Uint8Array(1 << 16);

  constructor(markers: [label: Label, marker: string][]) {
    for (const [label, marker] of markers) {
      for (const bytes of encodingsOf(marker).map((text) => fold(Buffer.from(text)))) {
        const start = bytes.readInt32BE(0);
        this.needles.set(start, [...(this.needles.get(start) ?? []), { bytes, label }]);
        this.mayStart[slotOf(start)] = 1;
      }
    }
  }

  find(text: string | Buffer): Set<Label> {
    const found = new Set<Label>();
    const whole = typeof text === 'string' ? Buffer.from(text) : text;
    // A budget of bytes keeps layers from multiplying the work.
    let bytesLeft = whole.length * 4 + MAX_INFLATED_BYTES;
    const budget = { inflations: MAX_INFLATIONS };
    const layers = [{ data: whole, depth: 0 }];
    for (const { data, depth } of layers) {
      this.scan(fold(data), found);
      for (const inner of depth < MAX_LAYERS && data.length >= SHORTEST ? unwrap(data, budget) : []) {
        bytesLeft -= inner.length;
        if (bytesLeft < 0) break;
        layers.push({ data: inner, depth: depth + 1 });
      }
      if (bytesLeft < 0) budget.inflations = 0;
    }
    return found;
  }

  private scan(folded: Buffer, found: Set<Label>): void {
    let window = 0;
    for (let end = 0; end < folded.length; end++) {
      window = (window << 8) | (folded[end] ?? 0);
      if (this.mayStart[slotOf(window)] === 0) continue;
      for (const { bytes, label } of this.needles.get(window) ?? []) {
        let same = 4;
        while (same < bytes.length && bytes[same] === folded[end - 3 + same]) same++;
        if (same === bytes.length) found.add(label);
      }
    }
  }
}

function slotOf(window: number): number {
  return Math.imul(window, 0x9e3779b1) >>> 16;
}

function fold(data: Buffer): Buffer {
  const folded = Buffer.allocUnsafe(data.length);
  let length = 0;
  for (let index = 0; index < data.length; index++) {
    const byte = FOLDED[data[index] ?? 0] ?? 0;
    if (byte !== 0) folded[length++] = byte;
  }
  return folded.subarray(0, length);
}

function encodingsOf(marker: string): string[] {
  const bytes = Buffer.from(marker);
  const shifts = (count: number): number[] => Array.from({ length: count }, (_, shift) => shift);
  // Only whole groups, which are the same whatever comes before and after.
  const groups = (shift: number, size: number): Buffer =>
    bytes.subarray(shift, bytes.length - ((bytes.length - shift) % size));
  const forward = [
    marker,
    bytes.toString('hex'),
    ...shifts(3).map((shift) => groups(shift, 3).toString('base64')),
    ...shifts(5).map((shift) => base32(groups(shift, 5))),
  ];
  return [...forward, ...forward.slice(0, 5).map((text) => [...text].reverse().join(''))];
}

function base32(bytes: Buffer): string {
  const bits = [...bytes].map((byte) => byte.toString(2).padStart(8, '0')).join('');
  return bits.replace(/.{5}/g, (five) => BASE32.charAt(parseInt(five, 2)));
}

/** What the data becomes with one layer of escaping, compression or base64 taken off. */
function* unwrap(data: Buffer, budget: { inflations: number }): Generator<Buffer> {
  const inflate = (packed: Buffer, method: typeof unzipSync): Buffer[] => {
    if (budget.inflations-- <= 0) return [];
    try {
      return [method(packed, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_INFLATED_BYTES })];
    } catch {
      return [];
    }
  };
  const gzipAt = data.indexOf(GZIP);
  if (gzipAt >= 0) yield* inflate(data.subarray(gzipAt), unzipSync);
  else if (isZlib(data)) yield* inflate(data, unzipSync);
  const text = data.toString('latin1');
  const plain = text.replace(ESCAPE, unescaped);
  if (plain.length < text.length) yield Buffer.from(plain, 'latin1');
  // Found by its first bytes, as it may follow a URL's path with nothing to set it apart.
  for (const [run] of plain.matchAll(GZIP_IN_TEXT)) {
    yield* inflate(Buffer.from(run, run.startsWith('H') ? 'base64' : 'hex'), unzipSync);
  }
  for (const [run] of plain.matchAll(BASE64_RUN)) {
    if (run.startsWith('H4sI') || !looksEncoded(run)) continue;
    const decoded = Buffer.from(run, 'base64');
    if (isZlib(decoded)) yield* inflate(decoded, unzipSync);
    else if (decoded.subarray(0, SHORTEST).every((byte) => byte < 0x80)) yield decoded;
    // Raw deflate has no header to know it by, so it gets only what the other kinds can spare.
    else if (budget.inflations > MAX_INFLATIONS - MAX_RAW_INFLATIONS) yield* inflate(decoded, inflateRawSync);
  }
}

/** Base64 has many capitals, and the paths and names that share its alphabet have few. */
function looksEncoded(run: string): boolean {
  const start = run.slice(0, 200);
  return start.replace(/[^A-Z]/g, '').length > start.length / 6;
}

function isZlib(data: Buffer): boolean {
  return data.length > 2 && data[0] === 0x78 && data.readUInt16BE(0) % 31 === 0;
}

function unescaped(
  _: string,
  percent?: string,
  slashed?: string,
  entity?: string,
  decimal?: string,
  letter?: string,
): string {
  if (letter) return letter === '/' ? '/' : '\n';
  return String.fromCharCode(decimal ? Number(decimal) : parseInt(percent ?? slashed ?? entity ?? '', 16));
}
