'use client';

import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Input } from '@/components/ui/input';
import { Switch } from '@/components/ui/switch';
import type { Policy } from '@/lib/policy/schemas';
import { Line } from './policy-controls';

export function AutoSuspendCard({
  policy,
  onChange,
}: {
  policy: Policy;
  onChange: (policy: Policy) => void;
}): ReactNode {
  const { enabled, perSweep } = policy.autoSuspend;
  const set = (change: Partial<Policy['autoSuspend']>): void =>
    onChange({ ...policy, autoSuspend: { enabled, perSweep, ...change } });
  return (
    <Card flush title="Automatic suspension">
      <Line
        label="Suspend a deployed server on a critical finding"
        note="Only where the finding’s confidence is certain. A reviewer reinstates it."
        text={enabled ? 'On' : 'Off'}
        control={(id) => <Switch id={id} checked={enabled} onCheckedChange={(on) => set({ enabled: on })} />}
      />
      <Line
        label="At most this many in one sweep"
        note="So that one mistaken rule cannot stop a whole fleet."
        text={String(perSweep)}
        control={(id) => (
          <Input
            {...{ id, type: 'number', min: 1, max: 1000, required: true, className: 'w-20' }}
            value={perSweep || ''}
            onChange={({ target }) => set({ perSweep: Number(target.value) })}
          />
        )}
      />
    </Card>
  );
}
