import { stat } from 'node:fs/promises';
import type { AccessContext } from '@/lib/audit/collect/access-context';
import { readTarget } from '@/lib/audit/import/read-target';
import { targetOf } from '@/lib/audit/model/launch';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import type { Problem } from '@/lib/audit/report/report';
import { AppError, isAppError } from '@/lib/platform/errors';

/** A server to audit, and the word of the command line that it came from. */
export interface Target {
  subject: AuditSubject;
  /** May hold a secret, as a URL can: never shown. */
  typed: string;
  /** As the report names it. */
  shown: string;
  /** It is one of the servers that a file describes. */
  isInFile?: boolean;
  /** From `--public` and `--access`. */
  access?: Pick<AccessContext, 'setup' | 'identities' | 'grantedScopes'>;
}

export interface Targets {
  targets: Target[];
  warnings: string[];
  /** Entries of a config that could not be used. */
  badEntries: Problem[];
  /** Whole targets that could not be read. */
  unreadable: Problem[];
}

/** Reads every target. One that is unreadable does not stop the others, unless none is left. */
export async function readTargets(words: readonly string[]): Promise<Targets> {
  const read: Targets = { targets: [], warnings: [], badEntries: [], unreadable: [] };
  for (const typed of new Set(words)) {
    try {
      const { servers, problems, notes = [] } = await readTarget(typed);
      const isInFile = typed === '-' || (await stat(typed).catch(() => null))?.isDirectory() === false;
      read.badEntries.push(...problems);
      read.warnings.push(...notes);
      for (const { warnings, row, ...subject } of servers) {
        const { source } = subject.settings;
        read.targets.push({ subject, typed, shown: source.type === 'catalogue' ? typed : targetOf(source), isInFile });
        read.warnings.push(...warnings.map((warning) => `${subject.name}: ${warning}`));
      }
    } catch (error) {
      if (!isAppError(error)) throw error;
      read.unreadable.push({ entry: `target ${words.indexOf(typed) + 1}`, message: error.message });
    }
  }
  if (read.targets.length > 0 || read.badEntries.length > 0) return read;
  throw new AppError('invalid', read.unreadable.map(({ message }) => message).join('\n'));
}
