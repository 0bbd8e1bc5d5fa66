import type { ReactNode } from 'react';
import { ErrorState } from './error-state';
import { Skeleton } from './skeleton';

/** Stands in for a query that has no data yet. */
export function Pending({ query }: { query: { error: Error | null; refetch: () => unknown } }): ReactNode {
  if (query.error) return <ErrorState message={query.error.message} onRetry={() => void query.refetch()} />;
  return (
    <div aria-busy className="space-y-3">
      <Skeleton className="h-16 w-full" />
      <Skeleton className="h-40 w-full" />
    </div>
  );
}
