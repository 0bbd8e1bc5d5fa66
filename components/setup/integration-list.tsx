import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Pending } from '@/components/ui/pending';

interface IntegrationListProps<Item> {
  label: string;
  query: UseQueryResult<{ items: Item[] }>;
  empty: ReactNode;
  /** A list item, with its key. */
  render: (item: Item) => ReactNode;
}

/** The body of a flush card whose items arrive all at once. */
export function IntegrationList<Item>({ label, query, empty, render }: IntegrationListProps<Item>): ReactNode {
  if (!query.data) {
    return (
      <div className="p-4">
        <Pending query={query} />
      </div>
    );
  }
  if (query.data.items.length === 0) return empty;
  return (
    <ul aria-label={label} className="divide-y">
      {query.data.items.map(render)}
    </ul>
  );
}
