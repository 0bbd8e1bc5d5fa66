'use client';

import { useEffect, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { SIGNAL_IDS, SIGNALS } from '@/components/posture/signals';
import { Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { Skeleton } from '@/components/ui/skeleton';

/** `readAt` is when the servers were last read. The signals are read again after that, so that they never lag behind. */
export function SignalSummary({ readAt, repaired }: { readAt: number; repaired: boolean }): ReactNode {
  const { data: posture, error, refetch, dataUpdatedAt } = useApi('GET /posture', {});
  useEffect(() => void refetch(), [readAt, refetch]);
  const isLate = repaired && dataUpdatedAt >= readAt && posture?.mttrHours.met === false;

  return (
    <div aria-live="polite" className="space-y-3 border-b bg-subtle/50 px-4 py-3">
      {error && <Callout tone="warning">{error.message}</Callout>}
      {!posture && !error && <Skeleton className="h-12" />}
      {posture && (
        <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
          {SIGNAL_IDS.map((signal) => {
            const [{ name, format }, { value, met }] = [SIGNALS[signal], posture[signal]];
            return (
              <div key={signal}>
                <dt className="text-xs text-muted">{name}</dt>
                <dd className="flex flex-wrap items-center gap-x-2 text-xl font-semibold tracking-tight">
                  {value === null ? 'No data' : format(value)}
                  {met !== null && <Badge tone={met ? 'success' : 'danger'}>{met ? 'On target' : 'Off target'}</Badge>}
                </dd>
              </div>
            );
          })}
        </dl>
      )}
      {isLate && (
        <Callout title="These faults waited too long for their repair">
          MTTR counts real time, also while the demo is stopped. Break them again and repair them at once to bring the
          mean down, or start the demo afresh.
        </Callout>
      )}
    </div>
  );
}
