import { isAppError } from '@/lib/platform/errors';
import { buildServer } from './build-server';
import { refuse, type Entry } from './draft';
import { IMPORT_LIMITS, pastLimit } from './limits';
import { claimName, cleanLabel, NAME_LENGTH } from './naming';
import { rowLabel, type ImportProblem, type ImportResult } from './result';

const PROBLEMS_SHOWN = 5;

function refuseAll(problems: readonly ImportProblem[]): never {
  const shown = problems.slice(0, PROBLEMS_SHOWN).map(({ entry, message }) => `${entry}: ${message}`);
  const more = problems.length > PROBLEMS_SHOWN ? ` There are ${problems.length - PROBLEMS_SHOWN} more problems.` : '';
  return refuse(`No server could be read. ${shown.join(' ')}${more}`);
}

/** Reads every entry. A bad one becomes a problem, and only when all are bad is that an error. */
export function importEntries(entries: readonly Entry[]): ImportResult {
  if (entries.length > IMPORT_LIMITS.servers) throw pastLimit('servers');
  const result: ImportResult = { servers: [], problems: [] };
  const taken = new Set<string>();
  for (const [position, { name, qualifier, row, read }] of entries.entries()) {
    try {
      const draft = read();
      const server = buildServer({ ...draft, name: name ?? draft.name });
      result.servers.push({ ...server, name: claimName(server.name, qualifier, taken) });
    } catch (error) {
      if (!isAppError(error) || (entries.length === 1 && name === null && !row)) throw error;
      const label = cleanLabel(name ?? '', NAME_LENGTH);
      result.problems.push({
        entry: row ? rowLabel(row, label) : label || `entry ${position + 1}`,
        message: error.message,
      });
    }
  }
  return result.servers.length > 0 ? result : refuseAll(result.problems);
}
