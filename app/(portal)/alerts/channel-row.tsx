'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { RowActions } from '@/components/lists/row-actions';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import type { ChannelView } from '@/lib/alerts/schemas';
import { KINDS, TOPIC_TEXT } from '@/lib/alerts/topics';
import { ChannelDialog } from './channel-dialog';

export function ChannelRow({ channel }: { channel: ChannelView }): ReactNode {
  const { id, name, kind, topics, enabled, shown, problem, pending, failed } = channel;
  const test = useAction('POST /alert-channels/{id}/tests');
  const change = useAction('PATCH /alert-channels/{id}');
  const remove = useAction('DELETE /alert-channels/{id}');
  const [dialog, setDialog] = useState<'edit' | 'remove' | null>(null);

  function sendTest(): void {
    test
      .mutateAsync({ id })
      .then((sent) => (sent.problem ? toast.error(sent.problem) : toast.success(`${name} took the test.`)), toastError);
  }

  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-64 space-y-1 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-1.5">
          <span className="font-medium">{name}</span>
          {!enabled && <Badge tone="warning">Paused</Badge>}
          {pending > 0 && <Badge tone="info">{pending} waiting</Badge>}
          {failed > 0 && <Badge tone="danger">{failed} failed</Badge>}
        </div>
        <p className="text-[13px] text-muted">
          {KINDS[kind].label} · {shown.target}
        </p>
        <div className="flex flex-wrap gap-1">
          {topics.map((topic) => (
            <Badge key={topic}>{TOPIC_TEXT[topic].label}</Badge>
          ))}
        </div>
        {problem && <p className="text-[13px] text-danger">Last attempt: {problem}</p>}
      </div>
      <RowActions
        {...{ name, enabled }}
        toggling={change.isPending}
        onToggle={() => change.mutate({ id, body: { enabled: !enabled } }, { onError: toastError })}
        onChoose={setDialog}
      >
        <Button size="sm" pending={test.isPending} onClick={sendTest}>
          {KINDS[kind].isPager ? 'Send a test page' : 'Send a test'}
        </Button>
      </RowActions>
      {dialog === 'edit' && <ChannelDialog channel={channel} onClose={() => setDialog(null)} />}
      {dialog === 'remove' && (
        <FormDialog
          open
          onOpenChange={() => setDialog(null)}
          title={`Remove ${name}?`}
          description="Its deliveries go with it, and incidents that it opened will not be resolved by Gatehouse."
          danger
          submitLabel="Remove channel"
          onSubmit={() => remove.mutateAsync({ id }).then(() => toast.success('Channel removed.'))}
        />
      )}
    </li>
  );
}
