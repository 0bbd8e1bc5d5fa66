import { refuse } from '../draft';
import { HEADING_ROWS } from './find-table';

/** How the archive behind .xlsx, .ods and .numbers starts, and the container behind .xls. */
const WORKBOOK_START = /^(?:504b0304|d0cf11e0a1b11ae1)/;
const WORKBOOK_PARTS = ['xl/workbook', 'opendocument.spreadsheet', Buffer.from('Workbook', 'utf16le')];

export function isNamedAsCsv(filename: string): boolean {
  return /\.(?:csv|tsv|tab|psv)$/i.test(filename);
}

export function refuseWorkbook(bytes: Uint8Array, filename: string): void {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!WORKBOOK_START.test(file.toString('hex', 0, 8))) return;
  if (!/\.(?:xls[xmb]?|ods|numbers|csv)$/i.test(filename) && !WORKBOOK_PARTS.some((part) => file.includes(part)))
    return;
  refuse('This is a workbook, not CSV. Open its sheet of servers, choose File > Save As > CSV UTF-8, and import that.');
}

export function refuseNoHeadings(text: string): never {
  const cause = text.trim()
    ? `none of the first ${HEADING_ROWS} rows names a column for what runs`
    : 'the file is empty';
  return refuse(
    `No servers were found: ${cause}. Put headings above the servers, with at least one of URL, Package, Command, Image or Target.`,
  );
}
