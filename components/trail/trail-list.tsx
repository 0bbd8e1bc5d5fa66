'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { History, SearchX } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { ListToolbar } from '@/components/lists/export-button';
import { ServerFilter } from '@/components/lists/filters';
import { choicesParam, idsParam } from '@/components/lists/list-params';
import { useList } from '@/components/lists/use-list';
import { Loaded } from '@/components/ui/loaded';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { FacetFilter } from '@/components/ui/facet-filter';
import { Pager } from '@/components/ui/pager';
import { can } from '@/lib/access/permissions';
import { EVENT_TYPES, EVENTS } from '@/lib/trail/events';
import { EventRow } from './event-row';

const PARAMS = { type: choicesParam(EVENT_TYPES), serverId: idsParam, actorId: idsParam, cursor: parseAsString };
const TYPES = EVENT_TYPES.map((type) => ({ value: type, label: EVENTS[type].label }));

/** One option for each id, by name. Those on the page are offered too, since the lists may not hold them. */
function optionsOf(...lists: { id: string | null; name: string }[][]): { value: string; label: string }[] {
  const names = new Map(lists.flat().flatMap((each) => (each.id ? [[each.id, each.name] as const] : [])));
  return [...names].map(([value, label]) => ({ value, label })).sort((a, b) => a.label.localeCompare(b.label));
}

export function TrailList({ serverId }: { serverId?: string }): ReactNode {
  const listsEveryone = can(useMe(), 'people:manage');
  const [{ cursor, ...filters }, setParams] = useQueryStates(PARAMS);
  const events = useList(
    'GET /events',
    { query: { ...filters, ...(serverId && { serverId: [serverId] }), cursor: cursor ?? undefined } },
    { placeholderData: keepPreviousData, refetchInterval: IDLE_POLL_MS },
  );
  const users = useApi('GET /users', { query: { limit: 200 } }, { enabled: listsEveryone });
  const owners = useApi('GET /owners', {}, { enabled: !listsEveryone });

  const shown = events.data?.items ?? [];
  const people = optionsOf(
    shown.map(({ actorId, actorName }) => ({ id: actorId, name: actorName })),
    (users.data ?? owners.data)?.items ?? [],
  );
  const filter = (change: Partial<typeof filters>): void => void setParams({ ...change, cursor: null });
  const filtered = Object.values(filters).some((chosen) => chosen.length > 0);

  return (
    <div className="space-y-3">
      <ListToolbar list={events}>
        <FacetFilter label="Type" options={TYPES} selected={filters.type} onChange={(type) => filter({ type })} />
        {!serverId && <ServerFilter selected={filters.serverId} onChange={(chosen) => filter({ serverId: chosen })} />}
        <FacetFilter
          label="Person"
          options={people}
          selected={filters.actorId}
          onChange={(actorId) => filter({ actorId })}
        />
        {filtered && (
          <Button variant="ghost" onClick={() => setParams(null)}>
            Clear filters
          </Button>
        )}
      </ListToolbar>
      <Loaded query={events}>
        {({ items, total, nextCursor }) => (
          <>
            <Card flush>
              {items.length > 0 ? (
                <ol aria-label="Events" className="divide-y">
                  {items.map((event) => (
                    <EventRow key={event.id} event={event} showServer={!serverId} />
                  ))}
                </ol>
              ) : filtered ? (
                <EmptyState icon={SearchX} title="No event matches" description="Clear a filter to see more." />
              ) : (
                <EmptyState
                  icon={History}
                  title="Nothing has happened yet"
                  description="Each change will be listed here, with who made it."
                />
              )}
            </Card>
            <Pager
              total={total}
              noun="event"
              cursor={cursor}
              nextCursor={nextCursor}
              onCursorChange={(next) => setParams({ cursor: next })}
            />
          </>
        )}
      </Loaded>
    </div>
  );
}
