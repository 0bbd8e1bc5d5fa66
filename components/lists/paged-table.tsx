'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import type { ComponentProps, ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { DataTable } from '@/components/ui/data-table';
import { ErrorState } from '@/components/ui/error-state';
import { Pager } from '@/components/ui/pager';
import type { Page } from '@/lib/platform/paging';

type PagedTableProps<Row> = Omit<ComponentProps<typeof DataTable<Row>>, 'rows' | 'rowKey' | 'loading'> & {
  query: UseQueryResult<Page<Row>>;
  noun: string;
  cursor: string | null;
  onCursorChange: (cursor: string | null) => void;
};

/** One page of an API list, with its loading and error states. */
export function PagedTable<Row extends { id: string }>({
  query: { data, error, isPending, refetch },
  noun,
  cursor,
  onCursorChange,
  empty,
  ...table
}: PagedTableProps<Row>): ReactNode {
  return (
    <div className="space-y-3">
      {error && data && (
        <Callout tone="warning" title="This list may be out of date">
          {error.message}
        </Callout>
      )}
      <DataTable
        {...table}
        rows={data?.items}
        rowKey={(row) => row.id}
        loading={isPending}
        empty={error && !data ? <ErrorState message={error.message} onRetry={() => void refetch()} /> : empty}
      />
      {data && (data.total > 0 || cursor) && (
        <Pager
          total={data.total}
          nextCursor={data.nextCursor}
          cursor={cursor}
          onCursorChange={onCursorChange}
          noun={noun}
        />
      )}
    </div>
  );
}
