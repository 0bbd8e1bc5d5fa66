import { refuse } from '../draft';

function decodeUtf32(bytes: Uint8Array, littleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return Array.from({ length: Math.floor(bytes.length / 4) }, (_, position) => {
    const code = view.getUint32(position * 4, littleEndian);
    return code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd';
  }).join('');
}

/** Configs begin with ASCII, so zero bytes show a wide encoding even with no byte-order mark. */
function decodeWide(bytes: Uint8Array): string | null {
  const [a, b, c, d] = bytes;
  if (a === 0 && b === 0) return decodeUtf32(bytes, false);
  if (c === 0 && d === 0 && (b === 0 || b === 0xfe)) return decodeUtf32(bytes, true);
  if ((a === 0xff && b === 0xfe) || b === 0) return new TextDecoder('utf-16le').decode(bytes);
  if ((a === 0xfe && b === 0xff) || a === 0) return new TextDecoder('utf-16be').decode(bytes);
  return null;
}

function decodeNarrow(bytes: Uint8Array): string {
  const text = new TextDecoder('utf-8').decode(bytes);
  // One stray byte must not garble a UTF-8 file, since that would hide invisible characters from the audit.
  const isUtf8 = !text.includes('\ufffd') || /[^\0-\x7f\ufffd]/.test(text) || Buffer.from(text).equals(bytes);
  // Streaming, because some Node releases otherwise take a short cut that reads this encoding as Latin-1.
  return isUtf8 ? text : new TextDecoder('windows-1252').decode(bytes, { stream: true });
}

/** Text with one kind of line end, and without the marks that editors leave at either end. */
export function tidy(text: string): string {
  let end = text.length;
  while (end > 0 && /[\0\x1a\s]/.test(text.charAt(end - 1))) end--;
  return `${text.slice(0, end)}\n`
    .replace(/^\ufeff+/, '')
    .replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)));
}

export function decode(bytes: Uint8Array): string {
  const text = tidy(decodeWide(bytes) ?? decodeNarrow(bytes));
  if (text.includes('\0'))
    refuse('The file is not text. If it is an archive or a document, save the config in it as plain text.');
  return text;
}
