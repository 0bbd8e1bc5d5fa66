'use client';

import { useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useApi } from '@/components/api/hooks';
import { AUDIT_POLL_MS, IDLE_POLL_MS } from '@/components/lists/list-params';

/** How often to read a server's findings. They are also read as each audit ends, which a slow poll would miss. */
export function useAuditPolling(serverId: string | undefined): number {
  const client = useQueryClient();
  const { data } = useApi('GET /servers/{id}', { id: serverId ?? '' }, { enabled: Boolean(serverId) });
  const lastRuns = data && `${data.live.lastRun?.id} ${data.candidate?.lastRun?.id}`;
  useEffect(() => {
    if (lastRuns) void client.invalidateQueries({ queryKey: ['GET /findings'] }, { cancelRefetch: false });
  }, [client, lastRuns]);
  return data?.auditing ? AUDIT_POLL_MS : IDLE_POLL_MS;
}
