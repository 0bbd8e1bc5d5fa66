import type { AuditSubject } from '@/lib/audit/model/snapshot';

export type ImportedServer = AuditSubject & {
  warnings: string[];
  description: string | null;
  publisher: string | null;
};

/** An entry that could not be imported, with its cause. */
export interface ImportProblem {
  entry: string;
  message: string;
}

/** The parsers return at least one server, each with a name of its own, or else they throw. */
export interface ImportResult {
  servers: ImportedServer[];
  problems: ImportProblem[];
}
