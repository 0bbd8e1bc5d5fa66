import { DAY, HOUR, MINUTE } from '@/lib/platform/clock';

const UNITS = [
  { name: 'year', ms: 365 * DAY },
  { name: 'month', ms: 30 * DAY },
  { name: 'day', ms: DAY },
  { name: 'hour', ms: HOUR },
  { name: 'minute', ms: MINUTE },
] as const;
const relative = new Intl.RelativeTimeFormat('en');

export function formatRelative(time: number, now: number): string {
  const unit = UNITS.find(({ ms }) => Math.abs(time - now) >= ms);
  if (!unit) return 'just now';
  return relative.format(Math.sign(time - now) * Math.round(Math.abs(time - now) / unit.ms), unit.name);
}

/** The two largest units: 850 ms, 4.2 s, 3 min 5 s, 2 d 4 h. */
export function formatDuration(ms: number): string {
  if (Math.round(ms) < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 10_000) return `${Math.round(ms / 100) / 10} s`;
  const seconds = Math.round(ms / 1000);
  const parts = [
    { unit: 'd', amount: Math.floor(seconds / 86_400) },
    { unit: 'h', amount: Math.floor(seconds / 3600) % 24 },
    { unit: 'min', amount: Math.floor(seconds / 60) % 60 },
    { unit: 's', amount: seconds % 60 },
  ];
  const first = parts.findIndex(({ amount }) => amount > 0);
  return parts
    .slice(first, first + 2)
    .filter(({ amount }) => amount > 0)
    .map(({ amount, unit }) => `${amount} ${unit}`)
    .join(' ');
}

export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
}
