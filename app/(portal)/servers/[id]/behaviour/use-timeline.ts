import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { STEP_KINDS, type StepKind } from '@/lib/behaviour/schemas';

const PARAMS = {
  tool: parseAsString,
  phase: parseAsStringLiteral(['install', 'start-up'] as const),
  kind: parseAsStringLiteral(['all', ...STEP_KINDS] as const).withDefault('active'),
  finding: parseAsString,
  cursor: parseAsString,
};

export interface TimelineFilters {
  tool: string | null;
  phase: 'install' | 'start-up' | null;
  kind: StepKind | 'all';
  finding: string | null;
}

/** The timeline's filters, which live in the URL. */
export function useTimeline(): {
  filters: TimelineFilters;
  narrow: (change: Partial<TimelineFilters>) => void;
  /** Replaces every filter, and brings the timeline into view. */
  show: (filters: Partial<TimelineFilters>) => void;
} {
  const [filters, set] = useQueryStates(PARAMS);
  return {
    filters,
    narrow: (change) => void set({ ...change, cursor: null }),
    show: (chosen) => {
      void set({ tool: null, phase: null, kind: 'all', finding: null, cursor: null, ...chosen });
      document.getElementById('timeline')?.scrollIntoView();
    },
  };
}
