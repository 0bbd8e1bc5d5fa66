'use client';

import { Search } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { CallOutcome, CallSubject } from '@/components/calls/call-parts';
import { EventFields } from '@/components/calls/event-fields';
import { ExportRowsButton } from '@/components/lists/export-button';
import { Disclosure } from '@/components/ui/disclosure';
import { Loaded } from '@/components/ui/loaded';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { Time } from '@/components/ui/time';
import type { CallEventView, Investigation } from '@/lib/calls/schemas';
import { CALL_COLUMNS } from '@/lib/sheets/call-columns';
import { AuthorityChain } from './authority-chain';

function Timeline({
  title,
  description,
  events,
}: {
  title: string;
  description: string;
  events: CallEventView[];
}): ReactNode {
  return (
    <Card
      flush
      title={title}
      description={description}
      actions={<ExportRowsButton name="investigation" columns={CALL_COLUMNS} rows={events} />}
    >
      <ol className="divide-y">
        {events.map((event) => (
          <li key={event.id} className="px-4 py-2.5">
            <Disclosure
              summary={
                <>
                  <Time value={event.at} format="local" className="text-muted" />
                  {event.server && <ServerText truncate text={event.server.name} className="font-medium" />}
                  <CallSubject event={event} />
                  <CallOutcome event={event} />
                  {event.synthetic && <Badge>Synthetic</Badge>}
                </>
              }
            >
              <EventFields event={event} />
            </Disclosure>
          </li>
        ))}
      </ol>
    </Card>
  );
}

function Found({ events, chains, background, truncated }: Investigation): ReactNode {
  if (events.length === 0)
    return (
      <EmptyState
        icon={Search}
        title="No event has this id"
        description="Check it, or wait for the gateway’s next batch."
      />
    );
  return (
    <>
      {chains.length > 0 && (
        <Card title="Authority chain" description="On whose authority each server was called.">
          <div className="space-y-4">
            {chains.map((chain, index) => (
              <AuthorityChain key={index} chain={chain} />
            ))}
          </div>
        </Card>
      )}
      {background.length > 0 && (
        <Timeline
          title="Before this"
          description="How the callers’ credentials came about, in the 30 days before."
          events={background}
        />
      )}
      <Timeline title="Events" description="Oldest first." events={events} />
      {truncated && (
        <Callout tone="info">
          Only the first {events.length} events are shown. Search the call log for the rest.
        </Callout>
      )}
    </>
  );
}

export function InvestigationView(): ReactNode {
  const [{ traceId, sessionId }] = useQueryStates({ traceId: parseAsString, sessionId: parseAsString });
  const id = traceId || sessionId;
  const query = useApi(
    'GET /investigations',
    { query: traceId ? { traceId } : { sessionId: sessionId ?? '' } },
    { enabled: Boolean(id) },
  );
  return (
    <div className="max-w-5xl space-y-5">
      <PageHeader
        title={traceId ? 'Trace' : sessionId ? 'Session' : 'Investigation'}
        description={id && <ServerText mono text={id} />}
        breadcrumb={[{ label: 'Call log', href: '/calls' }]}
      />
      {id ? (
        <Loaded query={query}>{(found) => <Found {...found} />}</Loaded>
      ) : (
        <EmptyState
          icon={Search}
          title="Nothing to follow"
          description="Open an event in the call log, and choose its trace or session."
        />
      )}
    </div>
  );
}
