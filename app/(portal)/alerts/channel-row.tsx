'use client';

import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { IntegrationRow } from '@/components/setup/integration-row';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import type { ChannelView } from '@/lib/alerts/schemas';
import { KINDS, TOPIC_TEXT } from '@/lib/alerts/topics';
import { ChannelDialog } from './channel-dialog';

export function ChannelRow({ channel }: { channel: ChannelView }): ReactNode {
  const { id, name, kind, topics, enabled, shown, problem, pending, failed } = channel;
  const test = useAction('POST /alert-channels/{id}/tests');
  const change = useAction('PATCH /alert-channels/{id}');
  const remove = useAction('DELETE /alert-channels/{id}');

  function sendTest(): void {
    test
      .mutateAsync({ id })
      .then((sent) => (sent.problem ? toast.error(sent.problem) : toast.success(`${name} took the test.`)), toastError);
  }

  return (
    <IntegrationRow
      {...{ name, enabled }}
      badges={
        <>
          {pending > 0 && <Badge tone="info">{pending} waiting</Badge>}
          {failed > 0 && <Badge tone="danger">{failed} failed</Badge>}
        </>
      }
      details={
        <>
          <p className="text-muted">
            {KINDS[kind].label} · {shown.target}
          </p>
          <div className="flex flex-wrap gap-1">
            {topics.map((topic) => (
              <Badge key={topic}>{TOPIC_TEXT[topic].label}</Badge>
            ))}
          </div>
          {problem && <p className="text-danger">Last attempt: {problem}</p>}
        </>
      }
      action={
        <Button size="sm" pending={test.isPending} onClick={sendTest}>
          {KINDS[kind].isPager ? 'Send a test page' : 'Send a test'}
        </Button>
      }
      toggling={change.isPending}
      onToggle={() => change.mutate({ id, body: { enabled: !enabled } }, { onError: toastError })}
      editDialog={(close) => <ChannelDialog channel={channel} onClose={close} />}
      removal={{
        submitLabel: 'Remove channel',
        description: 'Its deliveries go with it, and incidents that it opened will not be resolved by Gatehouse.',
        onSubmit: () => remove.mutateAsync({ id }).then(() => toast.success('Channel removed.')),
      }}
    />
  );
}
