import type { UseQueryResult } from '@tanstack/react-query';
import type { ApiError } from '@/components/api/client';
import { useApi } from '@/components/api/hooks';
import type { SnapshotView } from '@/lib/inventory/schemas';

/** A snapshot never changes, and can be large, so it is fetched once. */
export function useSnapshot(id: string | undefined): UseQueryResult<SnapshotView, ApiError> {
  return useApi('GET /snapshots/{id}', { id: id ?? '' }, { enabled: id !== undefined, staleTime: 'static' });
}
