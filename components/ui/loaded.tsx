import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Pending } from './pending';

/** Keeps showing the last data when a refresh fails, so that a form being edited stays. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  return query.data === undefined ? <Pending query={query} /> : children(query.data);
}
