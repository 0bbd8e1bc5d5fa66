import type { UseQueryResult } from '@tanstack/react-query';
import type { ComponentProps, ReactNode } from 'react';
import { ExportButton } from './export-button';
import type { Exportable } from './use-list';
import { Card } from '@/components/ui/card';
import { Pager } from '@/components/ui/pager';
import type { Page } from '@/lib/platform/paging';
import { Pending } from '@/components/ui/pending';
import type { useCursor } from './use-cursor';

interface PagedCardProps<Item> extends Pick<ComponentProps<typeof Card>, 'description' | 'actions'> {
  title: string;
  noun: string;
  query: UseQueryResult<Page<Item>> & Exportable;
  pager: ReturnType<typeof useCursor>['pager'];
  empty: string;
  render: (item: Item) => ReactNode;
}

export function PagedCard<Item extends { id: string }>({
  noun,
  query,
  pager,
  empty,
  render,
  actions,
  ...card
}: PagedCardProps<Item>): ReactNode {
  const page = query.data;
  return (
    <Card
      flush
      {...card}
      actions={
        <>
          <ExportButton list={query} />
          {actions}
        </>
      }
    >
      {page ? (
        <ul aria-label={card.title} className="divide-y">
          {page.items.map((item) => (
            <li key={item.id} className="px-4 py-3">
              {render(item)}
            </li>
          ))}
          {page.items.length === 0 && <li className="px-4 py-8 text-center text-[13px] text-muted">{empty}</li>}
        </ul>
      ) : (
        <div className="p-4">
          <Pending query={query} />
        </div>
      )}
      {page && (pager.cursor || page.nextCursor) && (
        <div className="border-t px-4 py-2">
          <Pager {...pager} total={page.total} nextCursor={page.nextCursor} noun={noun} />
        </div>
      )}
    </Card>
  );
}
