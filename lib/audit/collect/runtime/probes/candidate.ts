import type { ProbeKind } from '@/lib/audit/model/behaviour';
import type { JsonObject } from '@/lib/audit/snapshot/json';
import type { Role } from '@/lib/audit/snapshot/parameter-role';

/** One parameter, as the probes see it. */
export interface Target {
  schema: JsonObject;
  /** A value that the server should accept. */
  valid: unknown;
  roles: Role[];
}

/** A probe of one parameter that has no marker yet. */
export interface Candidate {
  kind: ProbeKind;
  variant: string;
  /** Every parameter gets its probes of one round before any gets those of the next. */
  round: number;
  value(marker: string): unknown;
  aim?: string;
}

export type Row = [round: number, variant: string, value: (marker: string) => unknown, aim?: string];

export function candidates(kind: ProbeKind, rows: Row[]): Candidate[] {
  return rows.map(([round, variant, value, aim]) => ({ kind, variant, round, value, ...(aim && { aim }) }));
}

/** Whether the schema lists the values, so that only a server which does not check them takes another. */
export function isClosed({ schema }: Target): boolean {
  return 'enum' in schema || 'const' in schema;
}

export function hasRole({ roles }: Target, ...wanted: Role[]): boolean {
  return wanted.some((role) => roles.includes(role));
}

/** With its dot, or empty. */
export function extensionOf(value: string): string {
  return /\.[a-z][a-z0-9]{0,7}$/i.exec(value.slice(-9))?.[0] ?? '';
}

export function isWebUrl(value: unknown): boolean {
  return typeof value === 'string' && /^https?:\/\//i.test(value);
}
