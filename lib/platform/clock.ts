export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

let offset = 0;

/** The only source of time for records, so that tests can move it. */
export function now(): Date {
  return new Date(Date.now() + offset);
}

export function moveClock(milliseconds: number): void {
  offset += milliseconds;
}

export function after(start: Date, milliseconds: number): Date {
  return new Date(start.getTime() + milliseconds);
}

export function isoOrNull(date: Date | null | undefined): string | null {
  return date?.toISOString() ?? null;
}
