import type { UseQueryResult } from '@tanstack/react-query';
import type { ApiError } from '@/components/api/client';
import { useApi } from '@/components/api/hooks';
import type { Classification } from '@/lib/exfiltration/schemas';

export function useCapabilities(snapshotId: string | undefined): UseQueryResult<Classification, ApiError> {
  return useApi('GET /snapshots/{id}/capabilities', { id: snapshotId ?? '' }, { enabled: snapshotId !== undefined });
}
