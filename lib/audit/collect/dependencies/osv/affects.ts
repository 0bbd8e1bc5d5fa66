import { familyOf, type Entry, type RangeEvent } from './record';
import { VERSION_ORDERS, type VersionOrder } from './version-order';

const isStart = ([kind, version]: RangeEvent): boolean => kind === 'introduced' && version === '0';
/** At one version, a fix ends the earlier stretch before the next begins, and the last affected one comes after. */
const AT_SAME_VERSION = { fixed: 0, introduced: 1, last_affected: 2, limit: 3 };

function orderOf(ecosystem: string): VersionOrder {
  return VERSION_ORDERS.get(familyOf(ecosystem)) ?? (() => NaN);
}

/** The OSV schema's evaluation of one range. Null when one of the versions cannot be read. */
function isInRange(version: string, events: RangeEvent[], order: VersionOrder): boolean | null {
  const bounds = events.filter((event) => !isStart(event) && event[1] !== '*');
  if (bounds.some(([, bound]) => Number.isNaN(order(version, bound)))) return null;
  const limits = events.filter(([kind]) => kind === 'limit');
  if (limits.length > 0 && !limits.some(([, limit]) => limit === '*' || order(version, limit) < 0)) return false;
  bounds.sort((a, b) => order(a[1], b[1]) || AT_SAME_VERSION[a[0]] - AT_SAME_VERSION[b[0]]);
  let inside = events.some(isStart);
  for (const [kind, bound] of bounds) {
    const past = order(version, bound);
    if (kind === 'introduced' && past >= 0) inside = true;
    if ((kind === 'fixed' && past >= 0) || (kind === 'last_affected' && past > 0)) inside = false;
  }
  return inside;
}

/** Null when it cannot be told. */
export function affects({ ecosystem, versions, ranges }: Entry, version: string): boolean | null {
  const order = orderOf(ecosystem);
  const verdicts = ranges.map((events) => isInRange(version, events, order));
  if (verdicts.includes(true) || versions.some((one) => one === version || order(one, version) === 0)) return true;
  // A list of versions settles what a range with an odd bound cannot.
  return verdicts.includes(null) && versions.length === 0 ? null : false;
}

/** The first later version that one of these entries calls fixed, and that none calls affected. */
export function fixedIn(entries: readonly Entry[], version: string): string | null {
  const order = orderOf(entries[0]?.ecosystem ?? '');
  const fixes = entries
    .flatMap(({ ranges }) => ranges.flat())
    .flatMap(([kind, bound]) => (kind === 'fixed' && order(bound, version) > 0 ? [bound] : []));
  return fixes.sort(order).find((fix) => !entries.some((entry) => affects(entry, fix))) ?? null;
}
