import type { Listing } from '@/lib/audit/model/release';
import { DAY } from '@/lib/platform/clock';

export type Published = Listing['earlier'][number] & { time: string | undefined };

const NEW_DAYS = 30;
const DORMANT_DAYS = 540;
const MAX_EARLIER = 10;

const timeOf = ({ time }: Published): number => Date.parse(time ?? '');
const dayOf = (time: number | undefined): string | null =>
  time === undefined ? null : new Date(time).toISOString().slice(0, 10);

/** `lower` holds the releases that this one follows by version, highest first. */
export function historyOf(all: Published[], version: string, lower: Published[]): Pick<Listing, 'earlier' | 'history'> {
  const times = all
    .map(timeOf)
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const own = all.filter((release) => release.version === version).map(timeOf)[0] ?? NaN;
  const before = times.findLast((time) => time < own);
  const daysSince = (time = NaN): number => (Date.now() - time) / DAY;
  return {
    earlier: lower
      // A fix to an older line can come out after this one.
      .filter((release) => !(timeOf(release) > own))
      .slice(0, MAX_EARLIER)
      .map(({ version, publisher, attested, hasInstallScript }) => ({
        version,
        publisher,
        attested,
        hasInstallScript,
      })),
    history: {
      releases: all.length,
      first: dayOf(times[0]),
      last: dayOf(times.at(-1)),
      isNew: times.length === all.length && daysSince(times[0]) < NEW_DAYS,
      isDormant: times.length === all.length && daysSince(times.at(-1)) > DORMANT_DAYS,
      gapDays: before === undefined ? null : Math.floor((own - before) / DAY),
    },
  };
}
