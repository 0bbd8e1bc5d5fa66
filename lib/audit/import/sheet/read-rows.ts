import { CsvError, parse, type Options } from 'csv-parse/sync';
import { unguardCell } from '@/lib/audit/text/spreadsheet-cell';
import { IMPORT_LIMITS, pastLimit } from '../limits';

export interface Row {
  /** As a spreadsheet numbers it: a blank line counts, and a line break within a cell does not. */
  number: number;
  cells: string[];
  hasOpenQuote: boolean;
}

/** Nothing but separators, or the rule under a Markdown table's headings. */
const BLANK = /^[\s,;|:"-]*$/;

interface Parsed {
  cells: string[];
  /** In bytes. */
  length: number;
}

function firstRecord(bytes: Buffer, options: Options): Parsed | null {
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

/** Null when a quote is opened and not closed. Any other stray quote is a letter. */
function nextRecord(bytes: Buffer, delimiter: string): Parsed | null {
  const strict = firstRecord(bytes, { delimiter, trim: true });
  if (strict) return strict;
  const relaxed = firstRecord(bytes, { delimiter, ltrim: true, relax_quotes: true });
  // The parser gives a cell its opening quote back when the next quote did not end it.
  return relaxed?.cells.some((cell) => cell.startsWith('"') && cell.includes('\n')) ? null : relaxed;
}

function plainCell(cell: string): string {
  const spaced = cell.replace(/[\u00a0\u2007\u202f]/g, ' ').replace(/^[\u200b\ufeff]|[\u200b\ufeff]$/g, '');
  return unguardCell(spaced.trim());
}

/** The rows that are not blank. Each is parsed alone, so that a stray quote cannot swallow those after it. */
export function* readRows(text: string, delimiter: string): Generator<Row> {
  const bytes = Buffer.from(`${text}\n`);
  let values = 0;
  for (let at = 0, number = 1; at < bytes.length; number++) {
    const end = bytes.indexOf('\n', at) + 1;
    const line = bytes.toString('utf8', at, end);
    if (BLANK.test(line) && line.split('"').length % 2 === 1) {
      at = end;
      continue;
    }
    const pieces = line.split(delimiter);
    values += pieces.length;
    if (values > IMPORT_LIMITS.values) throw pastLimit('values');
    const record = nextRecord(bytes.subarray(at), delimiter);
    const cells = (record?.cells ?? pieces).map(plainCell);
    yield { number, cells, hasOpenQuote: !record };
    at = record ? at + record.length : end;
  }
}
