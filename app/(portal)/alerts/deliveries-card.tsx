'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { useList } from '@/components/lists/use-list';
import { PagedCard } from '@/components/lists/paged-card';
import { useCursor } from '@/components/lists/use-cursor';
import { ServerText } from '@/components/text/server-text';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { countOf } from '@/components/ui/format';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Time } from '@/components/ui/time';
import type { DeliveryView } from '@/lib/alerts/schemas';
import { TOPIC_TEXT } from '@/lib/alerts/topics';

const STATUSES: Record<DeliveryView['status'], { label: string; tone: Tone }> = {
  pending: { label: 'Waiting', tone: 'info' },
  sent: { label: 'Delivered', tone: 'success' },
  failed: { label: 'Failed', tone: 'danger' },
};
const FILTERS = ['all', 'pending', 'failed', 'sent'] as const;

function DeliveryRow({ delivery }: { delivery: DeliveryView }): ReactNode {
  const { id, channel, topic, state, title, recipient, status, attempts, problem, createdAt, nextAttemptAt } = delivery;
  const retry = useAction('POST /alert-deliveries/{id}/retries');
  const retryNow = (): void =>
    void retry.mutateAsync({ id }).then(() => toast.success('It will be tried again now.'), toastError);

  return (
    <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
      <div className="min-w-0 flex-1 basis-64 space-y-1 wrap-anywhere">
        <div className="font-medium">
          {state === 'resolved' && 'Resolved: '}
          <ServerText text={title} />
        </div>
        <p className="text-[13px] text-muted">
          {topic === 'test' ? 'Test' : TOPIC_TEXT[topic].label} · to {recipient && `${recipient} through `}
          {channel.name} · <Time value={createdAt} />
          {attempts > 1 && ` · ${countOf(attempts, 'attempt')}`}
          {nextAttemptAt && attempts > 0 && (
            <>
              {' · next attempt '}
              <Time value={nextAttemptAt} />
            </>
          )}
        </p>
        {problem && <p className="text-[13px] text-danger">{problem}</p>}
      </div>
      <div className="flex items-center gap-2">
        {problem && topic !== 'test' && (
          <Button size="sm" pending={retry.isPending} onClick={retryNow}>
            Retry now
          </Button>
        )}
        <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
      </div>
    </div>
  );
}

export function DeliveriesCard(): ReactNode {
  const { query, pager } = useCursor();
  const [filter, setFilter] = useQueryState('status', parseAsStringLiteral(FILTERS).withDefault('all'));
  const deliveries = useList(
    'GET /alert-deliveries',
    { query: { ...query, status: filter === 'all' ? [] : [filter] } },
    { refetchInterval: 5000 },
  );

  return (
    <PagedCard
      title="Deliveries"
      description="Retried for three days, and listed for thirty."
      noun="message"
      query={deliveries}
      pager={pager}
      empty={filter === 'all' ? 'Nothing has been sent yet.' : 'No delivery has this status.'}
      render={(delivery) => <DeliveryRow delivery={delivery} />}
      actions={
        <SegmentedControl
          label="Status"
          value={filter}
          options={FILTERS.map((value) => ({ value, label: value === 'all' ? 'All' : STATUSES[value].label }))}
          onValueChange={(next) => {
            pager.onCursorChange(null);
            void setFilter(next);
          }}
        />
      }
    />
  );
}
