import type { Policy } from '@/lib/policy/schemas';

export interface Period {
  label: string;
  unit: 'day' | 'call';
  min: number;
  max?: number;
  read: (policy: Policy) => number;
  write: (policy: Policy, value: number) => Policy;
}

const DAYS = { unit: 'day', min: 1, max: 3650 } as const;

function lifetime(key: Exclude<keyof Policy & `${string}Days`, 'dueDays'>, label: string): Period {
  return { ...DAYS, label, read: (policy) => policy[key], write: (policy, value) => ({ ...policy, [key]: value }) };
}

function due(severity: keyof Policy['dueDays'], label: string): Period {
  return {
    ...DAYS,
    label,
    read: (policy) => policy.dueDays[severity],
    write: (policy, value) => ({ ...policy, dueDays: { ...policy.dueDays, [severity]: value } }),
  };
}

function record(key: 'pilotRecord' | 'limitedRecord', part: 'days' | 'calls', label: string): Period {
  return {
    label,
    unit: part === 'days' ? 'day' : 'call',
    min: 0,
    max: part === 'days' ? 365 : undefined,
    read: (policy) => policy[key][part],
    write: (policy, value) => ({ ...policy, [key]: { ...policy[key], [part]: value } }),
  };
}

export const PERIOD_GROUPS: { title: string; description: string; periods: Period[] }[] = [
  {
    title: 'Track record',
    description: 'How much use a server needs before it moves on.',
    periods: [
      record('pilotRecord', 'days', 'Time in pilot'),
      record('pilotRecord', 'calls', 'Use in pilot'),
      record('limitedRecord', 'days', 'Time in limited production'),
      record('limitedRecord', 'calls', 'Use in limited production'),
    ],
  },
  {
    title: 'Due dates',
    description: 'How long an owner has to repair a finding.',
    periods: [
      due('critical', 'Critical findings are due in'),
      due('high', 'High findings are due in'),
      due('medium', 'Medium findings are due in'),
      due('low', 'Low findings are due in'),
    ],
  },
  {
    title: 'Lifetimes',
    description: 'When a decision must be looked at again.',
    periods: [
      lifetime('approvalDays', 'An approval lasts'),
      lifetime('provisionalDays', 'An adopted server’s approval lasts'),
      lifetime('evidenceFreshDays', 'Test evidence is fresh for'),
      lifetime('maxExceptionDays', 'An exception lasts at most'),
      lifetime('holdDays', 'Hold turns to reject after'),
    ],
  },
];
