import { countOf } from '@/components/ui/format';
import { stageName, type StageChoice } from '@/lib/inventory/stages';
import type { Signals } from '@/lib/posture/schemas';

export const SIGNAL_IDS = ['passRate', 'criticalOpen', 'mttrHours', 'coverage'] as const;
export type SignalId = (typeof SIGNAL_IDS)[number];

/** Strips binary noise (0.29 * 1000 is 289.99…) before rounding in one direction. */
function settled(value: number): number {
  return Number(value.toPrecision(12));
}

/** Rounds down, so that a share below its target never reads as the target. */
export function formatShare(share: number): string {
  return `${Math.floor(settled(share * 1000)) / 10}%`;
}

/** Rounds up, so that a time over its target never reads as the target. */
export function formatHours(hours: number): string {
  if (hours < 1) return `${Math.ceil(settled(hours * 60))} min`;
  if (hours <= 72) return `${Math.ceil(settled(hours * 10)) / 10} h`;
  return `${Math.ceil(settled(hours / 2.4)) / 10} d`;
}

export function stagesInWords(stages: StageChoice[]): string {
  return new Intl.ListFormat('en-GB').format(
    stages.map((stage) => (stage === 'listed' ? 'the part of intake that a registry lists' : stageName(stage))),
  );
}

function coverageNote({ coverage }: Signals): string {
  return coverage.value === null ? 'no coverage' : `${formatShare(coverage.value)} coverage`;
}

interface Signal {
  name: string;
  format: (value: number) => string;
  /** Stands before the target. */
  bound: string;
  /** What the number is made of. */
  basis: (posture: Signals) => string;
}

export const SIGNALS: Record<SignalId, Signal> = {
  passRate: {
    name: 'Audit pass rate',
    format: formatShare,
    bound: '≥ ',
    basis(posture) {
      const { passed, failed } = posture.passRate;
      if (passed + failed === 0) return 'No check has a result yet';
      return `${passed.toLocaleString('en')} of ${countOf(passed + failed, 'check')}, at ${coverageNote(posture)}`;
    },
  },
  criticalOpen: {
    name: 'Critical findings open',
    format: (count) => count.toLocaleString('en'),
    bound: '',
    basis: ({ criticalOpen }) => (criticalOpen.value === null ? 'Nothing audited to count' : 'Open or acknowledged'),
  },
  mttrHours: {
    name: 'MTTR',
    format: formatHours,
    bound: '≤ ',
    basis: ({ mttrHours: { repairs } }) =>
      repairs === 0 ? 'No repairs in this window' : `Mean time to repair, over ${countOf(repairs, 'repair')}`,
  },
  coverage: {
    name: 'Coverage',
    format: formatShare,
    bound: '',
    basis: ({ coverage: { covered, servers } }) =>
      servers === 0
        ? 'No servers to audit'
        : `${covered.toLocaleString('en')} of ${countOf(servers, 'server')} audited on time`,
  },
};
