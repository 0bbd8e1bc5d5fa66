import { extend, refuse, type Draft, type Entry } from '../draft';
import { importEntries } from '../import-entries';
import { IMPORT_LIMITS, pastLimit } from '../limits';
import { cleanLabel } from '../naming';
import type { ImportResult } from '../result';
import { asidesOf } from './asides';
import { pairsIn } from './cell-lists';
import type { Table } from './find-table';
import { SOURCE_FIELDS, type Field, type Layout } from './headings';
import type { Row } from './read-rows';
import { readRowLaunch, type Cells } from './row-launch';

const NOTHING = /^(?:[-–—?]+|#?n\/a|none|null|tbd|unknown)$/i;
/** What an "Environment" column holds when it is not about variables. */
const DEPLOYMENT = /^(?:prod(?:uction)?|stag(?:e|ing)|dev(?:elopment)?|test(?:ing)?|qa|uat|sandbox|local)$/i;
const LAUNCH_FIELDS: Field[] = [...SOURCE_FIELDS, 'version', 'args', 'env', 'headers'];
const LISTED = 30;

function cellsOf({ layout }: Table, row: Row): Cells {
  return (field) => {
    const text = row.cells[layout[field] ?? -1] ?? '';
    return field !== 'name' && NOTHING.test(text) ? '' : text;
  };
}

/** Cells beyond the last heading mean that a separator has split one. That is only borne where no launch is cut. */
function overflowWarnings({ heading, layout }: Table, row: Row): string[] {
  const width = heading.cells.length;
  if (!row.cells.slice(width).some(Boolean)) return [];
  const message = `It has more cells than the ${width} headings. Put quotes around a cell that holds the separator.`;
  return LAUNCH_FIELDS.some((field) => layout[field] === width - 1) ? refuse(message) : [message];
}

function readRow(table: Table, row: Row): Draft {
  if (row.hasOpenQuote) refuse('A cell opens a quote and never closes it. Close the quote or remove it.');
  if (row.cells.some(({ length }) => length > IMPORT_LIMITS.launchLength)) throw pastLimit('launchLength');
  const cell = cellsOf(table, row);
  const warnings = overflowWarnings(table, row);
  const isDeployment = DEPLOYMENT.test(cell('env'));
  if (isDeployment) warnings.push('Its environment is not a list of variables, and was not read.');
  const launch = readRowLaunch(cell);
  if (JSON.stringify(launch.source).includes('{secret:')) {
    warnings.push('A secret was left out of its launch. Store the value in the server’s settings.');
  }
  return extend(launch, {
    env: isDeployment ? [] : pairsIn(cell('env'), '='),
    headers: pairsIn(cell('headers'), ':'),
    warnings,
    description: cell('description'),
    publisher: cell('publisher'),
    row: { number: row.number, owner: cell('ownerEmail') || cell('owner'), incidentContact: cell('incidentContact') },
  });
}

function entriesOf(table: Table, rows: Row[]): Entry[] {
  const firstRows = new Map<string, number>();
  const earlierRow = (row: Row, ...values: unknown[]) => {
    const key = JSON.stringify(values);
    if (!firstRows.has(key)) firstRows.set(key, row.number);
    return firstRows.get(key) === row.number ? undefined : firstRows.get(key);
  };
  return rows.map((row) => {
    const name = cellsOf(table, row)('name') || null;
    const read = () => {
      const draft = readRow(table, row);
      const sameName = name?.toLowerCase();
      const repeated = earlierRow(row, sameName, draft.source);
      if (repeated) refuse(`It repeats row ${repeated}. Delete it, or give it another name.`);
      const [twin, namesake] = [earlierRow(row, draft.source), name && earlierRow(row, sameName)];
      return extend(draft, {
        warnings: [
          ...(twin ? [`Row ${twin} runs the same thing under another name.`] : []),
          ...(namesake ? [`Row ${namesake} has the same name, so this one is numbered.`] : []),
        ],
      });
    };
    return { name, row: row.number, read };
  });
}

function listed(items: (string | number)[]): string {
  return items.slice(0, LISTED).join(', ') + (items.length > LISTED ? ` and ${items.length - LISTED} more` : '');
}

/** A, B, … Z, AA. */
function columnLetters(position: number): string {
  return (
    (position < 26 ? '' : columnLetters(Math.floor(position / 26) - 1)) + String.fromCharCode(65 + (position % 26))
  );
}

/** An unread column may be one of those that the sheet lacks, under a heading that is not known. */
function unreadColumns(headings: string[], layout: Layout): string {
  const lacking = Object.entries({
    Version: layout.version,
    Arguments: layout.args,
    Variables: layout.env,
    Owner: layout.owner ?? layout.ownerEmail,
  }).flatMap(([heading, position]) => (position === undefined ? heading : []));
  const choices = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(lacking);
  const advice = choices && ` If one holds the ${choices}, give it that heading.`;
  return `Columns that were not read: ${listed(headings).replace(/\.$/, '')}.${advice}`;
}

/** Whatever in the file was not read. */
function notesOn({ heading, layout, rows }: Table, asides: Row[]): string[] {
  const known = new Set(Object.values(layout));
  const ignored = heading.cells.flatMap((text, position) => {
    if (known.has(position) || !(text || rows.some(({ cells }) => cells[position]))) return [];
    return cleanLabel(text, 60) || `column ${columnLetters(position)}`;
  });
  return [
    layout.stage !== undefined &&
      `The column ${cleanLabel(heading.cells[layout.stage] ?? '', 60)} grants no stage: every server starts in intake. ` +
        'For those already in use, a reviewer selects them under Servers and chooses Adopt.',
    ignored.length > 0 && unreadColumns(ignored, layout),
    asides.length > 0 &&
      `Rows skipped as totals, notes or repeated headings: ${listed(asides.map(({ number }) => number))}.`,
  ].filter((note) => note !== false);
}

/** A server for each row of a spreadsheet. */
export function importTable(table: Table): ImportResult {
  const asides = asidesOf(table);
  const rows = table.rows.filter((row) => !asides.includes(row));
  if (rows.length === 0) {
    refuse(`No servers were found below the headings in row ${table.heading.number}. Add a row for each.`);
  }
  return { ...importEntries(entriesOf(table, rows)), notes: notesOn(table, asides) };
}
