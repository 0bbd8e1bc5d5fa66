// The browser runs this module too, so it imports nothing from Node.

import { labelInvisible } from './invisible';

/** Excel holds 32,767 characters in a cell, and spills the rest into new cells that nothing has guarded. */
const CELL_LENGTH = 32_000;

/** An Excel that expects semicolons ignores the quotes around a cell, so a new cell can start after any of these. */
const CELL_START = String.raw`(?<=^|[;\t\n])`;
/** A sign that starts a formula, in its full-width and small forms too, after whatever a reader may skip. */
const FORMULA = String.raw`(?:['"]|[^\S\t\n])*[=+\-@＝＋－＠﹦﹢﹣﹫−]`;
const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)';
/** Text that Excel would turn into something else: 1.10, 007, 1e5, 3-4, 12:30, SEPT2, true. */
const CONVERTED = [
  String.raw`[\p{Sc}(.,]{0,3}\d[\d .,:/%)\p{Sc}-]*(?:e[+-]?\d+|[ap]m)?`,
  String.raw`\d{1,4}[ ./-]?${MONTH}[\d ,./-]{0,8}`,
  String.raw`${MONTH}[ ./-]?\d[\d ,./-]{0,8}`,
  'true|false',
].join('|');

// Apostrophes already there are looked past, so adding one and taking one away undo each other exactly.
const AT_RISK = String.raw`(?:${CELL_START}(?=${FORMULA})|^(?='*(?:[\t\n]| *(?:${CONVERTED})$)))`;
const UNGUARDED = new RegExp(AT_RISK, 'giu');
const GUARDED = new RegExp(`${AT_RISK}'`, 'giu');

/** Text as a cell that a spreadsheet shows whole, and neither runs nor converts. */
export function guardCell(text: string): string {
  const cell = labelInvisible(text.replaceAll('\r\n', '\n')).replace(UNGUARDED, "'");
  if (cell.length <= CELL_LENGTH) return cell;
  return `${cell.slice(0, CELL_LENGTH).toWellFormed()}⟦cut: ${cell.length - CELL_LENGTH} more characters⟧`;
}

/** Takes away the apostrophes that `guardCell` adds, and the `="1.10"` with which other programs keep text. */
export function unguardCell(cell: string): string {
  return /^="([^"]*)"$/.exec(cell)?.[1] ?? cell.replace(GUARDED, '');
}
