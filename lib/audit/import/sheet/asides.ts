import { TARGET_PREFIX } from '../launch/prefixed-target';
import type { Table } from './find-table';
import { SOURCE_FIELDS } from './headings';
import type { Row } from './read-rows';

const TOTAL =
  /^(?:(?:grand |sub-?)?totals?|summe|gesamt)(?: (?:servers|rows|count))?(?::.*| \d.*)?$|^\d+ (?:servers|rows)\b/i;
const NOTE = /^(?:#(?!\d)|\*|\/\/|(?:notes?|source|legend):|(?:generated|exported|prepared|last updated|end of)[ :])/i;
const SENTENCE = /^\p{L}+[,:]?(?: [^\s-]\S*){3,}$/u;

/** The rows below the headings that are not servers: totals, notes, and the headings again on a later page. */
export function asidesOf({ heading, layout, rows }: Table): Row[] {
  const sourcesIn = ({ cells }: Row) => SOURCE_FIELDS.flatMap((field) => cells[layout[field] ?? -1] || []);
  const namesTarget = (row: Row) => sourcesIn(row).some((text) => TARGET_PREFIX.test(text) || /^@\S+\//.test(text));
  const lastServer = rows.findLastIndex((row) => sourcesIn(row).length > 0);
  const footer = rows.find((row, index) => index > lastServer && row.number > (rows[index - 1] ?? heading).number + 1);

  return rows.filter((row) => {
    const [first = '', ...others] = row.cells.filter(Boolean);
    if (row.cells.join() === heading.cells.join()) return true;
    if (namesTarget(row)) return false;
    const namesPackage = sourcesIn(row).some((text) => /^[a-z][\w.@-]*$/.test(text));
    if (TOTAL.test(first) || (NOTE.test(first) && !namesPackage)) return true;
    const isBelowTable = footer !== undefined && row.number >= footer.number;
    return others.length === 0 && (isBelowTable || (SENTENCE.test(first) && !/[@/=]|\.\w/.test(first)));
  });
}
