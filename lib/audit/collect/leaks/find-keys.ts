import { credential, type Found } from './found';

const PEM = /-----BEGIN ([A-Z0-9 ]{0,20}(?:PRIVATE KEY(?: BLOCK)?|CERTIFICATE))-----/g;
const ENCODED_PEM = /(?<![A-Za-z0-9+/])LS0tLS1CRUdJTi[A-Za-z0-9+/]{100,16000}/g;
const PUTTY = /^Private-Lines: \d+\r?\n[A-Za-z0-9+/=\r\n]{40,8000}/gm;
const LONGEST_BLOCK = 16_000;
/** An Ed25519 key, the shortest there is. */
const SHORTEST_BODY = 60;

/** Private keys and certificates. A header with no key under it is code that reads keys, or an illustration. */
export function* findKeys(text: string): Generator<Found> {
  for (const { 0: header, 1: label = '', index } of text.matchAll(PEM)) {
    const rest = text.slice(index + header.length, index + LONGEST_BLOCK);
    const block = rest.split('-----', 1)[0] ?? '';
    if (!holdsKey(block)) continue;
    const length = header.length + block.length;
    if (label === 'CERTIFICATE')
      yield { ...credential('certificate', 'public', index, length), category: 'certificate' };
    else if (/ENCRYPTED/.test(label + block)) yield credential('encrypted private key', 'possible', index, length);
    else yield credential('private key', 'certain', index, length);
  }
  for (const { 0: encoded, index } of text.matchAll(ENCODED_PEM)) {
    const [inner] = findKeys(Buffer.from(encoded, 'base64').toString('latin1'));
    if (inner) yield { ...inner, start: index, end: index + encoded.length };
  }
  for (const { 0: lines, index } of text.matchAll(PUTTY))
    yield credential('private key', 'certain', index, lines.length);
}

function holdsKey(block: string): boolean {
  const body = block
    .replace(/\\+[nr]/g, '\n')
    .replace(/^(?:Proc-Type|DEK-Info|Version|Comment):.*$/gm, '')
    .replace(/["'`]\s*[+,]|[\s"'`\\*#]/g, '');
  const start = /^[A-Za-z0-9+/=]*/.exec(body)?.[0] ?? '';
  return start.length >= SHORTEST_BODY && new Set(start).size > 20 && !/^(?:\.\.\.|…)/.test(body.slice(start.length));
}

/** Binary files that are keys as a whole. */
export function keyFileOf(bytes: Buffer): Found | null {
  const head = bytes.toString('hex', 0, 8);
  if (/^3082....0201003|^3082....0201000/.test(head) && bytes.readUInt16BE(2) + 4 === bytes.length) {
    return credential('private key', 'certain', 0, bytes.length);
  }
  return /^(?:3082....020103|feedfeed0000)/.test(head) ? credential('key store', 'possible', 0, bytes.length) : null;
}
