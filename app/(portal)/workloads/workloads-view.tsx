'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { Bot, Plus } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { Loaded } from '@/components/ui/loaded';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Pager } from '@/components/ui/pager';
import { SearchInput } from '@/components/ui/search-input';
import { WorkloadCard } from './workload-card';
import { WorkloadDialog } from './workload-dialog';

const PARAMS = { q: parseAsString.withDefault(''), cursor: parseAsString };

export function WorkloadsView(): ReactNode {
  const [{ q, cursor }, setParams] = useQueryStates(PARAMS);
  const [adding, setAdding] = useState(false);
  const query = useList(
    'GET /workloads',
    { query: { q, cursor: cursor ?? undefined } },
    { placeholderData: keepPreviousData },
  );
  return (
    <div className="space-y-3">
      <div className="flex justify-between gap-2">
        <SearchInput label="Search workloads" value={q} onChange={(text) => setParams({ q: text, cursor: null })} />
        <div className="flex gap-2">
          <ExportButton list={query} />
          <Button variant="primary" onClick={() => setAdding(true)}>
            <Plus aria-hidden />
            Add workload
          </Button>
        </div>
      </div>
      <Loaded query={query}>
        {({ items, total, nextCursor }) =>
          total === 0 ? (
            <Card flush>
              <EmptyState
                icon={Bot}
                title={q ? 'No workload matches' : 'No workloads'}
                description={
                  q ? 'Try part of its name.' : 'Add one for each agent or service that needs a gateway token.'
                }
              />
            </Card>
          ) : (
            <>
              {items.map((workload) => (
                <WorkloadCard key={workload.id} workload={workload} readAt={query.dataUpdatedAt} />
              ))}
              <Pager
                noun="workload"
                {...{ total, cursor, nextCursor }}
                onCursorChange={(next) => setParams({ cursor: next })}
              />
            </>
          )
        }
      </Loaded>
      {adding && <WorkloadDialog workload={null} onClose={() => setAdding(false)} />}
    </div>
  );
}
