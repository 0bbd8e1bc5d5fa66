'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { AUDIT_POLL_MS } from '@/components/api/polling';
import { toastError } from '@/components/api/toast-error';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { countOf } from '@/components/ui/format';
import type { ServerSummary } from '@/lib/inventory/schemas';

export const EXAMPLE_PACKAGE = '@modelcontextprotocol/server-filesystem';

/** The server to guide someone through: the latest whose audit completed, or else the latest that is not queued. */
export function useFirstServer(enabled: boolean): ServerSummary | undefined {
  const { data } = useApi(
    'GET /servers',
    { query: { sort: '-added', stage: ['intake'] } },
    {
      enabled,
      refetchInterval: ({ state }) => state.data?.items.some(({ auditing }) => auditing) === true && AUDIT_POLL_MS,
    },
  );
  return data?.items.find(({ covered }) => covered) ?? data?.items.find(({ queued }) => !queued) ?? data?.items[0];
}

export function AuditOutcome({ server }: { server: ServerSummary }): ReactNode {
  const { name, covered, auditing, lastRunProblem, toolCount, findings } = server;
  const found = Object.values(findings).reduce((sum, count) => sum + count, 0);
  const result = `was audited: ${countOf(toolCount ?? 0, 'tool')}, ${countOf(found, 'open finding')}.`;
  const unfinished = auditing ? 'is being audited…' : `has no complete audit yet. ${lastRunProblem ?? ''}`;
  return <ServerText text={`${name} ${covered ? result : unfinished}`} />;
}

export function AuditExampleButton(): ReactNode {
  const router = useRouter();
  const add = useAction('POST /servers');
  const audit = (): Promise<unknown> =>
    add
      .mutateAsync({ body: { input: `npx -y ${EXAMPLE_PACKAGE} {work}` } })
      .then(({ id }) => router.push(`/servers/${id}`), toastError);
  return (
    <Button pending={add.isPending || add.isSuccess} onClick={audit}>
      Audit an example
    </Button>
  );
}
