'use client';

import { ChevronRight, CircleCheck } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { SeverityBadge } from '@/components/status/severity-badge';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { ErrorState } from '@/components/ui/error-state';
import { Skeleton } from '@/components/ui/skeleton';
import { Time } from '@/components/ui/time';
import type { Inbox } from '@/lib/posture/schemas';
import { GettingStarted } from './getting-started';

type Section = Inbox['sections'][number];

function When({ item: { dueAt, since }, now }: { item: Section['items'][number]; now: number }): ReactNode {
  if (!dueAt) return since && <Time value={since} className="text-xs text-muted" />;
  const late = Date.parse(dueAt) < now;
  return (
    <span className={`text-xs whitespace-nowrap ${late ? 'font-medium text-danger' : 'text-muted'}`}>
      {late ? 'Was due' : 'Due'} <Time value={dueAt} />
    </span>
  );
}

function InboxSection({ section: { title, total, href, items }, now }: { section: Section; now: number }): ReactNode {
  return (
    <Card
      flush
      title={
        <span className="flex items-center gap-2">
          {title} <Badge>{total.toLocaleString('en')}</Badge>
        </span>
      }
      actions={
        href && (
          <Link href={href} prefetch={false} className="link text-[13px]">
            View all
          </Link>
        )
      }
    >
      <ul className="divide-y text-[13px]">
        {items.map((item) => (
          <li key={item.id}>
            <Link
              href={item.href}
              prefetch={false}
              className="flex items-center gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-subtle/70"
            >
              <span className="min-w-0 flex-1 gap-4 md:flex">
                <ServerText truncate text={item.server.name} className="shrink-0 font-medium md:w-52" />
                <ServerText truncate text={item.text} className="text-muted" />
              </span>
              <span className="flex items-center gap-x-3 max-md:flex-col max-md:items-end">
                {item.severity && <SeverityBadge severity={item.severity} />}
                <When item={item} now={now} />
              </span>
              <ChevronRight aria-hidden className="size-3.5 shrink-0 text-muted" />
            </Link>
          </li>
        ))}
        {total > items.length && (
          <li className="px-4 py-2 text-xs text-muted">and {(total - items.length).toLocaleString('en')} more</li>
        )}
      </ul>
    </Card>
  );
}

export function InboxView(): ReactNode {
  const { data, error, refetch, dataUpdatedAt } = useApi('GET /inbox', {}, { refetchInterval: IDLE_POLL_MS });
  if (!data) {
    return error ? (
      <ErrorState message={error.message} onRetry={() => void refetch()} />
    ) : (
      <Skeleton className="h-64 rounded-lg" />
    );
  }
  const { sections, decided, gettingStarted } = data;
  return (
    <div className="space-y-4">
      {error && (
        <Callout tone="warning" title="This inbox may be out of date">
          {error.message}
        </Callout>
      )}
      {gettingStarted.approvals === 0 && <GettingStarted progress={gettingStarted} />}
      {sections.map((section) => (
        <InboxSection key={section.id} section={section} now={dataUpdatedAt} />
      ))}
      {sections.length === 0 && gettingStarted.approvals > 0 && (
        <Card>
          <EmptyState
            icon={CircleCheck}
            tone="success"
            title="All clear"
            description="Nothing awaits you. Requests, findings and expiring approvals appear here when they need you."
            action={
              <Button asChild>
                <Link href="/posture">See posture</Link>
              </Button>
            }
          />
        </Card>
      )}
      {decided.length > 0 && (
        <InboxSection
          section={{ id: 'decided', title: 'Recently decided', total: decided.length, href: null, items: decided }}
          now={dataUpdatedAt}
        />
      )}
    </div>
  );
}
