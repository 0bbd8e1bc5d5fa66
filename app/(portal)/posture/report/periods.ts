export interface Period {
  from: string;
  to: string;
}

const day = (year: number, month: number, date: number): string =>
  new Date(Date.UTC(year, month, date)).toISOString().slice(0, 10);

/** The periods that managers ask for, in UTC days. */
export function usualPeriods(today: Date): Record<string, Period> {
  const [year, month, date] = [today.getUTCFullYear(), today.getUTCMonth(), today.getUTCDate()];
  const quarter = month - (month % 3);
  const to = day(year, month, date);
  return {
    'Last 7 days': { from: day(year, month, date - 6), to },
    'Last 30 days': { from: day(year, month, date - 29), to },
    'Last 90 days': { from: day(year, month, date - 89), to },
    'This month': { from: day(year, month, 1), to },
    'Last month': { from: day(year, month - 1, 1), to: day(year, month, 0) },
    'This quarter': { from: day(year, quarter, 1), to },
    'Last quarter': { from: day(year, quarter - 3, 1), to: day(year, quarter, 0) },
    'This year': { from: day(year, 0, 1), to },
  };
}

export function formatDay(iso: string): string {
  return new Date(iso).toLocaleDateString('en', { dateStyle: 'medium', timeZone: 'UTC' });
}
