'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { ListToolbar } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { Pending } from '@/components/ui/pending';
import { Checkbox } from '@/components/ui/checkbox';
import { Pager } from '@/components/ui/pager';
import { SearchInput } from '@/components/ui/search-input';
import { EntryList } from './entry-list';

export function RegistryEntries({ id }: { id: string }): ReactNode {
  const [view, setView] = useState<{ q?: string; problem?: true; cursor?: string }>({});
  const query = useList(
    'GET /registries/{id}/entries',
    { id, query: { ...view, limit: 20 } },
    { placeholderData: keepPreviousData },
  );
  const page = query.data;
  return (
    <>
      <ListToolbar list={query}>
        <SearchInput
          label="Search entries"
          value={view.q ?? ''}
          onChange={(q) => setView({ q, problem: view.problem })}
        />
        <Checkbox
          label="Only problems"
          checked={view.problem ?? false}
          onCheckedChange={(on) => setView({ q: view.q, problem: on || undefined })}
        />
      </ListToolbar>
      {page ? (
        <>
          <EntryList entries={page.items} />
          <Pager
            noun="entry"
            plural="entries"
            total={page.total}
            cursor={view.cursor ?? null}
            nextCursor={page.nextCursor}
            onCursorChange={(cursor) => setView({ ...view, cursor: cursor ?? undefined })}
          />
        </>
      ) : (
        <Pending query={query} />
      )}
    </>
  );
}
