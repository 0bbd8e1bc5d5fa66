import { TARGET_PREFIX } from '../launch/prefixed-target';
import { isRuntime, PATH_START } from '../launch/programs';
import { findTable, type Table } from './find-table';

const PLAIN_WORDS = /^\p{L}[\p{L} _()/*]*$/u;

function startsLaunch(text: string): boolean {
  const [first = ''] = text.split(' ');
  const isProgram = isRuntime(first) && first === first.toLowerCase();
  return isProgram || TARGET_PREFIX.test(first) || PATH_START.test(first) || /^(?:https?:|[@-])|=/.test(first);
}

/**
 * The table in text that no file name calls a spreadsheet. Headings are read so leniently that `mcp-server-git`,
 * `# docker`, `[package]` and `--tools git,url` would each pass for them, so here they must look the part.
 */
export function findUnnamedTable(text: string): Table | null {
  const table = findTable(text);
  if (!table) return null;
  const { heading, layout, rows } = table;
  const [first = ''] = heading.cells;
  const known = Object.values(layout);
  if (!known.includes(0) && startsLaunch(first)) return null;
  if (known.length > 1) return rows.length === 0 || rows.some(({ cells }) => cells.length > 1) ? table : null;
  const title = heading.cells[known[0] ?? 0] ?? '';
  // Further down a list, a word in lower case is a package.
  const standsOut = /^\p{Lu}/u.test(title) || text.trimStart().startsWith(first);
  return PLAIN_WORDS.test(title) && standsOut ? table : null;
}
