'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { InvestigationLink } from '@/components/calls/call-parts';
import { useServer } from '@/components/servers/server-context';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { Time } from '@/components/ui/time';
import type { MarkView } from '@/lib/calls/schemas';

const POLL_MS = 3000;

function Mark({ status, traceId, traceparent, missing, createdAt }: MarkView): ReactNode {
  if (status === 'verified') {
    return (
      <Callout tone="success" title="Audit logging is verified">
        The call that was marked <Time value={createdAt} /> is in the log with every field.{' '}
        <InvestigationLink by="traceId" id={traceId}>
          See it
        </InvestigationLink>
      </Callout>
    );
  }
  const header = `traceparent: ${traceparent}`;
  return (
    <div className="space-y-2 text-[13px]">
      {status === 'incomplete' && (
        <Callout tone="warning" title="The call was logged, but not in full">
          It lacks: {missing.join(', ')}.
        </Callout>
      )}
      <p>
        Add this header to your client’s config, call any approved tool, and then take it out again. This card updates
        when the call arrives.
      </p>
      <div className="flex items-center justify-between gap-2 rounded-md border bg-canvas py-1 pr-1 pl-3">
        <code className="text-xs wrap-anywhere">{header}</code>
        <CopyButton value={header} label="Copy the header" />
      </div>
    </div>
  );
}

export function TestCallCard(): ReactNode {
  const {
    server: { id },
  } = useServer();
  const marks = useApi(
    'GET /servers/{id}/test-calls',
    { id },
    {
      refetchInterval: ({ state }) =>
        state.data?.items[0] && state.data.items[0].status !== 'verified' ? POLL_MS : false,
    },
  );
  const mark = useAction('POST /servers/{id}/test-calls');
  const latest = marks.data?.items[0];
  return (
    <div id="test-call">
      <Card
        title="Audit logging"
        description="A marked test call proves that this server’s calls reach the log."
        actions={
          <>
            <Button asChild variant="ghost">
              <Link href={`/calls?serverId=${id}`} prefetch={false}>
                Open its call log
              </Link>
            </Button>
            <Button pending={mark.isPending} onClick={() => mark.mutate({ id }, { onError: toastError })}>
              Mark a test call
            </Button>
          </>
        }
      >
        {latest && <Mark {...latest} />}
      </Card>
    </div>
  );
}
