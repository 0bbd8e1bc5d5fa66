import type { Source } from '@/lib/audit/model/launch';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { AppError } from '@/lib/platform/errors';
import type { SheetRow } from './result';

/** A variable or header; null when only its name is known. */
export type Pair = [name: string, value: string | null];

/** A server as it was written, secrets and all. Only `buildServer` may turn it into something that is shown. */
export interface Draft {
  source: Source;
  name?: string | null;
  env?: Pair[];
  headers?: Pair[];
  /** Words that have no place in the source, such as a launcher's own flags. They are still searched for secrets. */
  leftOut?: string[];
  /** Never quote a value here. */
  warnings?: string[];
  description?: string | null;
  publisher?: string | null;
  catalogue?: Catalogue;
  row?: SheetRow;
}

/** One server in the input. Reading it is put off so that a bad one does not stop the rest. */
export interface Entry {
  name: string | null;
  /** Tells it from another entry of the same name: its project, for instance. */
  qualifier?: string;
  /** Its row in a spreadsheet. */
  row?: number;
  read(): Draft;
}

/** Adds what surrounds a launch. Where both set a variable or header, the launch's own value wins. */
export function extend(draft: Draft, outer: Omit<Draft, 'source'>): Draft {
  return {
    ...outer,
    ...draft,
    env: [...(outer.env ?? []), ...(draft.env ?? [])],
    headers: [...(outer.headers ?? []), ...(draft.headers ?? [])],
    leftOut: [...(outer.leftOut ?? []), ...(draft.leftOut ?? [])],
    warnings: [...(outer.warnings ?? []), ...(draft.warnings ?? [])],
  };
}

/** The message must not quote the input, which may hold a secret. */
export function refuse(message: string): never {
  throw new AppError('invalid', message);
}
