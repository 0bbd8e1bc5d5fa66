'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { IntegrationRow } from '@/components/setup/integration-row';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/form-dialog';
import { countOf } from '@/components/ui/format';
import { Time } from '@/components/ui/time';
import { MAX_COUNTED, SOURCE_LABELS, STREAM_KINDS, type StreamView } from '@/lib/streams/schemas';
import { StreamDialog } from './stream-dialog';

function Lag({ source, waiting, oldestWaitingAt }: StreamView['sources'][number]): ReactNode {
  return (
    <p>
      {SOURCE_LABELS[source]}:{' '}
      {oldestWaitingAt ? (
        <>
          {waiting === MAX_COUNTED && 'at least '}
          {countOf(waiting, 'record')} waiting, the oldest from <Time value={oldestWaitingAt} />
        </>
      ) : (
        'up to date'
      )}
    </p>
  );
}

export function StreamRow({ stream }: { stream: StreamView }): ReactNode {
  const { id, name, kind, target, enabled, sources, problem, failingSince, rejected, deliveredAt } = stream;
  const test = useAction('POST /streams/{id}/tests');
  const change = useAction('PATCH /streams/{id}');
  const remove = useAction('DELETE /streams/{id}');
  const settle = useAction('POST /streams/{id}/settlements');
  const [givingUp, setGivingUp] = useState(false);

  const sendTest = (): void =>
    test.mutate(
      { id },
      {
        onError: toastError,
        onSuccess: (sent) => (sent.problem ? toast.error(sent.problem) : toast.success(`${name} took the test.`)),
      },
    );

  return (
    <IntegrationRow
      {...{ name, enabled }}
      badges={failingSince && <Badge tone="danger">Failing</Badge>}
      details={
        <>
          <p className="text-muted">
            {STREAM_KINDS[kind]} · {target}
            {deliveredAt && (
              <>
                {' '}
                · last delivery <Time value={deliveredAt} />
              </>
            )}
          </p>
          {sources.map((lag) => (
            <Lag key={lag.source} {...lag} />
          ))}
          {problem && <p className="text-danger">Last attempt: {problem}</p>}
        </>
      }
      action={
        <Button size="sm" pending={test.isPending} onClick={sendTest}>
          Send a test
        </Button>
      }
      toggling={change.isPending}
      onToggle={() => change.mutate({ id, body: { enabled: !enabled } }, { onError: toastError })}
      editDialog={(close) => <StreamDialog stream={stream} onClose={close} />}
      removal={{
        submitLabel: 'Remove stream',
        description: 'Records that are waiting will not be sent, and retention may remove them.',
        onSubmit: () => remove.mutateAsync({ id }),
      }}
    >
      {rejected > 0 && (
        <Callout
          tone="warning"
          title={`The receiver rejected ${countOf(rejected, 'record')}`}
          actions={
            <>
              <Button
                size="sm"
                pending={settle.isPending}
                onClick={() => settle.mutate({ id, body: { resend: true } }, { onError: toastError })}
              >
                Send again
              </Button>
              <Button size="sm" onClick={() => setGivingUp(true)}>
                Give up
              </Button>
            </>
          }
        >
          Its own log says why. Retention keeps them until you decide.
        </Callout>
      )}
      <FormDialog
        open={givingUp}
        danger
        onOpenChange={setGivingUp}
        title={`Give up on ${countOf(rejected, 'record')}?`}
        description={`${name} will not get them, and retention may remove them.`}
        submitLabel="Give up"
        onSubmit={() => settle.mutateAsync({ id, body: { resend: false } })}
      />
    </IntegrationRow>
  );
}
