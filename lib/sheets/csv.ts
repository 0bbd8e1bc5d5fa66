// The browser runs this module too, for the lists that it filters itself.

import { stringify } from 'csv-stringify/sync';
import { guardCell } from '@/lib/audit/text/spreadsheet-cell';
import { now } from '@/lib/platform/clock';

export type Cell = string | number | boolean | readonly string[] | null | undefined;
/** What each column holds, by its heading. */
export type Columns<Row> = Record<string, (row: Row) => Cell>;

export const CSV_TYPE = 'text/csv; charset=utf-8';

function written(cell: Cell): string | number {
  if (typeof cell === 'number') return cell;
  if (typeof cell === 'boolean') return cell ? 'Yes' : 'No';
  return guardCell(typeof cell === 'string' ? cell : (cell?.join(', ') ?? ''));
}

export function csvLines(lines: Cell[][]): string {
  const records = lines.map((cells) => cells.map(written));
  return stringify(records, { record_delimiter: 'windows', quoted_match: /[;\t\n]/ });
}

/** With a byte-order mark, without which Excel does not read UTF-8. */
export function csvHeading<Row>(columns: Columns<Row>): string {
  return `\ufeff${csvLines([Object.keys(columns)])}`;
}

export function csvRows<Row>(columns: Columns<Row>, rows: readonly Row[]): string {
  const readers = Object.values(columns);
  return csvLines(rows.map((row) => readers.map((read) => read(row))));
}

export function csvFilename(list: string): string {
  return `gatehouse-${list}-${now().toISOString().slice(0, 10)}.csv`;
}
