import { isAppError } from '@/lib/platform/errors';
import type { Entry } from '../draft';
import { refuseNoServers } from '../formats/find-entries';
import { importEntries } from '../import-entries';
import type { ImportResult } from '../result';
import { findTable } from './find-table';
import { importTable } from './import-table';
import { isNamedAsCsv, refuseNoHeadings } from './refusals';
import { findUnnamedTable } from './unnamed-table';

/**
 * The servers in text that is either a spreadsheet or what `readEntries` reads. A line within a config can look like
 * headings, so the spreadsheet is tried first only when the file's name says that it is one.
 */
export function importTableOrDocument(text: string, filename: string, readEntries: () => Entry[]): ImportResult {
  const isCsv = isNamedAsCsv(filename);
  const named = isCsv ? findTable(text) : null;
  if (named) return importTable(named);

  let entries: Entry[] = [];
  let failure: Error | undefined;
  try {
    entries = readEntries();
  } catch (error) {
    if (!isAppError(error)) throw error;
    failure = error;
  }
  if (entries.length > 0) return importEntries(entries);
  if (isCsv) refuseNoHeadings(text);
  const table = findUnnamedTable(text);
  if (table) return importTable(table);
  if (failure) throw failure;
  return refuseNoServers(text);
}
