import { IMPORT_LIMITS, pastLimit } from '../limits';
import { layoutOf, SOURCE_FIELDS, type Layout } from './headings';
import { readRows, type Row } from './read-rows';

export interface Table {
  heading: Row;
  layout: Layout;
  /** Those below the headings. */
  rows: Row[];
}

const DELIMITERS = [',', ';', '\t', '|'];
/** Excel's own line, which it does not show as a row. */
const DECLARED_DELIMITER = /^"?sep=([^\n"\w])"?[,;\t ]*\n/i;
const JSON_START = /^\s*(?:\{|\[\s*[{["]|\/[/*])/;
export const HEADING_ROWS = 50;
const HEADING_CHARACTERS = 100_000;

function* headingsIn(text: string, delimiter: string): Generator<Omit<Table, 'rows'> & { delimiter: string }> {
  let count = 0;
  for (const heading of readRows(text.slice(0, HEADING_CHARACTERS), delimiter)) {
    yield { heading, layout: layoutOf(heading.cells), delimiter };
    if (++count === HEADING_ROWS) return;
  }
}

/**
 * The table of servers in CSV text, if there is one. Its headings are the row, and its separator the one, that give
 * the most columns with a known meaning.
 */
export function findTable(whole: string): Table | null {
  if (JSON_START.test(whole)) return null;
  const [declaration = '', declared] = DECLARED_DELIMITER.exec(whole) ?? [];
  const text = whole.slice(declaration.length);
  const [best] = (declared ? [declared, ...DELIMITERS] : DELIMITERS)
    .flatMap((delimiter) => [...headingsIn(text, delimiter)])
    .sort(
      (a, b) =>
        Object.keys(b.layout).length - Object.keys(a.layout).length ||
        a.heading.number - b.heading.number ||
        b.heading.cells.length - a.heading.cells.length,
    );
  if (!best || !SOURCE_FIELDS.some((field) => field in best.layout)) return null;

  const rows: Row[] = [];
  for (const row of readRows(text, best.delimiter)) {
    // Twice the servers leaves room for totals and notes.
    if (row.number > best.heading.number && rows.push(row) > 2 * IMPORT_LIMITS.servers) throw pastLimit('servers');
  }
  return { heading: best.heading, layout: best.layout, rows: rows.filter(({ cells }) => cells.some(Boolean)) };
}
