import { CsvError, parse, type Options } from 'csv-parse/sync';
import { unguardCell } from '@/lib/audit/text/spreadsheet-cell';

export interface Row {
  /** As a spreadsheet numbers it: a blank line counts, and a line break within a cell does not. */
  number: number;
  cells: string[];
  hasOpenQuote: boolean;
}

/** Nothing but separators, or the rule under a Markdown table's headings. */
const BLANK = /^[\s,;|:"-]*$/;

function firstRecord(bytes: Buffer, options: Options): { cells: string[]; length: number } | null {
  try {
    const [first] = parse(bytes, { ...options, record_delimiter: '\n', to: 1, info: true }) as unknown as {
      record: string[];
      info: { bytes: number };
    }[];
    return first ? { cells: first.record, length: first.info.bytes } : null;
  } catch (error) {
    if (error instanceof CsvError) return null;
    throw error;
  }
}

function plainCell(cell: string): string {
  const spaced = cell.replace(/[\u00a0\u2007\u202f]/g, ' ').replace(/^[\u200b\ufeff]|[\u200b\ufeff]$/g, '');
  return unguardCell(spaced.trim());
}

/** The rows that hold something. Each is parsed alone, so that a stray quote cannot swallow those after it. */
export function* readRows(text: string, delimiter: string): Generator<Row> {
  const bytes = Buffer.from(`${text}\n`);
  for (let at = 0, number = 1; at < bytes.length; number++) {
    const end = bytes.indexOf('\n', at) + 1;
    const line = bytes.toString('utf8', at, end);
    if (BLANK.test(line) && line.split('"').length % 2 === 1) {
      at = end;
      continue;
    }
    const record =
      firstRecord(bytes.subarray(at), { delimiter, trim: true }) ??
      firstRecord(bytes.subarray(at, end), { delimiter, ltrim: true, relax_quotes: true });
    const cells = (record?.cells ?? line.split(delimiter)).map(plainCell);
    if (cells.some(Boolean)) yield { number, cells, hasOpenQuote: !record };
    at = record ? at + record.length : end;
  }
}
