import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ErrorState } from '@/components/ui/error-state';

/** What a list with no rows shows: why it failed to load, or else its empty state. */
export function TableFallback({ query, children }: { query: UseQueryResult; children?: ReactNode }): ReactNode {
  return query.error ? <ErrorState message={query.error.message} onRetry={() => query.refetch()} /> : children;
}
