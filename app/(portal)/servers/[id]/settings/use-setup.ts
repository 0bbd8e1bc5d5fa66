import type { UseQueryResult } from '@tanstack/react-query';
import type { ApiError } from '@/components/api/client';
import { useApi } from '@/components/api/hooks';
import { useServer } from '@/components/servers/server-context';
import type { SetupView } from '@/lib/behaviour/schemas';

/** `restricted` says why this person cannot read it. */
export function useSetup(): { query: UseQueryResult<SetupView, ApiError>; restricted: string | null } {
  const { server, choice, whyNot } = useServer();
  const enabled = !whyNot('evidence:read');
  const query = useApi(
    'GET /servers/{id}/revisions/{revision}/test-setup',
    { id: server.id, revision: choice },
    { enabled },
  );
  return { query, restricted: enabled ? null : 'Only this server’s owner and reviewers can read these.' };
}
