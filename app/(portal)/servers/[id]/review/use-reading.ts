import { useMutationState, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { useApi } from '@/components/api/hooks';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { useServer } from '@/components/servers/server-context';
import type { DeployedStage } from '@/lib/inventory/stages';
import { advance, type Reading } from './reading';

export function useReading(stage: DeployedStage | null): {
  query: UseQueryResult;
  reading: Reading | null;
  showLatest: () => void;
} {
  const { server, choice } = useServer();
  const query = useApi(
    'GET /servers/{id}/decision',
    { id: server.id, query: { revision: choice, stage: stage ?? undefined } },
    { refetchInterval: IDLE_POLL_MS, refetchOnMount: 'always' },
  );
  const [reading, setReading] = useState<Reading | null>(null);
  const actions = useMutationState({ select: ({ state }) => ({ status: state.status, at: state.submittedAt }) });

  // An action stays pending until its refetch is in, and only its outcome says whose change that brought.
  const acting = actions.some(({ status }) => status === 'pending');
  const actedAt = Math.max(0, ...actions.filter(({ status }) => status === 'success').map(({ at }) => at));
  if (query.isSuccess && query.isFetchedAfterMount && !(acting && reading)) {
    const next = advance(reading, query.data, actedAt);
    if (next !== reading) setReading(next);
  }
  return { query, reading, showLatest: () => query.data && setReading(advance(null, query.data, actedAt)) };
}
