import type { AuditSubject } from '@/lib/audit/model/snapshot';

/** Where a server stands in a spreadsheet, and what only a spreadsheet says of it. */
export interface SheetRow {
  number: number;
  /** An email address or a name, as written. */
  owner: string | null;
  incidentContact: string | null;
}

export type ImportedServer = AuditSubject & {
  warnings: string[];
  description: string | null;
  publisher: string | null;
  row?: SheetRow;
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
  /** The columns and rows of a spreadsheet that were not read. */
  notes?: string[];
}

/** What a problem calls an entry of a spreadsheet. */
export function rowLabel(row: number, name: string): string {
  return name ? `row ${row} (${name})` : `row ${row}`;
}
