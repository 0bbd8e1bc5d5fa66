import { crc32, deflateSync } from 'node:zlib';
import { docx, xlsx } from './office';

/** One text as a valid file of each kind, by extension. The text has no quotes, brackets or backslashes. */
export const FORMATS = {
  txt: (text) => `${text}\n`,
  md: (text) => `# Notes\n\n${text}\n`,
  json: (text) => `${JSON.stringify({ title: 'notes', lines: text.split('\n') }, null, 2)}\n`,
  csv: (text) =>
    `id,notes\n${text
      .split('\n')
      .map((line, index) => `${index + 1},"${line}"\n`)
      .join('')}`,
  html: (text) => `<!doctype html>\n<html><head><title>Notes</title></head><body><p>${text}</p></body></html>\n`,
  yaml: (text) => `notes: ${JSON.stringify(text)}\n`,
  js: (text) => `const notes = ${JSON.stringify(text)};\n`,
  py: (text) => `notes = ${JSON.stringify(text)}\n`,
  log: (text) => `${text}\n`,
  png,
  pdf,
  docx,
  xlsx,
} satisfies Record<string, (text: string) => string | Buffer>;

/** One white pixel, with the text as a comment. */
function png(text: string): Buffer {
  const chunk = (type: string, data: Buffer): Buffer => {
    const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    framed.writeUInt32BE(data.length);
    framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
    return framed;
  };
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.from([0, 0, 0, 1, 0, 0, 0, 1, 8, 0, 0, 0, 0])),
    chunk('tEXt', Buffer.from(`Comment\0${text}`)),
    chunk('IDAT', deflateSync(Buffer.from([0, 255]))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

function pdf(text: string): string {
  const lines = text.split('\n').map((line) => `(${line}) '`);
  const stream = `BT /F1 7 Tf 10 TL 20 760 Td ${lines.join(' ')} ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${body}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
}
