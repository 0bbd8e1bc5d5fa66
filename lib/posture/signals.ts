import { after, DAY } from '@/lib/platform/clock';
import type { Tally } from './history';
import { TARGETS, type Posture, type Signals } from './schemas';
import { dayOf, type Scope } from './scope';

export interface RepairGroup {
  count: number;
  hours: number;
}

function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

export function sum<Field extends string>(groups: Record<NoInfer<Field>, number>[], field: Field): number {
  return groups.reduce((total, group) => total + group[field], 0);
}

export function meanHours(groups: RepairGroup[]): number | null {
  return ratio(sum(groups, 'hours'), sum(groups, 'count'));
}

/** No data is null, never a perfect score. */
function valuesOf(tally: Tally | undefined): Record<'passRate' | 'criticalOpen' | 'coverage', number | null> {
  if (!tally || tally.servers === 0) return { passRate: null, criticalOpen: null, coverage: null };
  const { passed, failed, critical, covered, servers } = tally;
  return {
    passRate: ratio(passed, passed + failed),
    criticalOpen: passed + failed + critical > 0 ? critical : null,
    coverage: ratio(covered, servers),
  };
}

function against(value: number | null, target: number, better: 'higher' | 'lower'): Posture['criticalOpen'] {
  return { value, target, met: value === null ? null : better === 'higher' ? value >= target : value <= target };
}

export function fourSignals(tally: Tally, repairs: RepairGroup[]): Signals {
  const { passed, failed, covered, servers } = tally;
  const values = valuesOf(tally);
  return {
    passRate: { ...against(values.passRate, TARGETS.passRate, 'higher'), passed, failed },
    criticalOpen: against(values.criticalOpen, TARGETS.criticalOpen, 'lower'),
    mttrHours: { ...against(meanHours(repairs), TARGETS.mttrHours, 'lower'), repairs: sum(repairs, 'count') },
    coverage: { ...against(values.coverage, TARGETS.coverage, 'higher'), covered, servers },
  };
}

export function trendOf(
  { since, days }: Scope,
  tallyOn: (day: string, isLast: boolean) => Tally | undefined,
  repairs: (RepairGroup & { day: string })[],
): Posture['trend'] {
  return Array.from({ length: days }, (_, index) => {
    const day = dayOf(after(since, index * DAY));
    return {
      day,
      ...valuesOf(tallyOn(day, index === days - 1)),
      mttrHours: meanHours(repairs.filter((group) => group.day === day)),
    };
  });
}
