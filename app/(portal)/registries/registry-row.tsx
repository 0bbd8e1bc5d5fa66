'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { RowActions } from '@/components/lists/row-actions';
import { Disclosure } from '@/components/servers/disclosure';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { countOf } from '@/components/ui/format';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/time';
import { REGISTRY_TEXT } from '@/lib/registries/kinds';
import type { RegistryView } from '@/lib/registries/schemas';
import { describeCounts } from './entry-list';
import { RegistryDialog } from './registry-dialog';
import { RegistryEntries } from './registry-entries';

function LastRead({ registry }: { registry: RegistryView }): ReactNode {
  const { id, problem, lastReadAt, lastGoodAt, counts } = registry;
  if (!lastReadAt) return <p className="text-[13px] text-muted">Not read yet.</p>;
  return (
    <>
      {problem && (
        <Callout
          tone="danger"
          title={
            <>
              The last read failed <Time value={lastReadAt} />. Nothing was removed.
            </>
          }
        >
          <ServerText text={problem} />
        </Callout>
      )}
      {counts && lastGoodAt && (
        <Disclosure
          summary={
            <span>
              {problem ? 'Last good read' : 'Read'} <Time value={lastGoodAt} />. {describeCounts(counts)}
            </span>
          }
        >
          <RegistryEntries id={id} />
        </Disclosure>
      )}
    </>
  );
}

export function RegistryRow({ registry }: { registry: RegistryView }): ReactNode {
  const { id, name, kind, url, enabled, reading, counts } = registry;
  const read = useAction('POST /registries/{id}/reads');
  const change = useAction('PATCH /registries/{id}');
  const remove = useAction('DELETE /registries/{id}');
  const [dialog, setDialog] = useState<'edit' | 'remove' | null>(null);
  const close = (): void => setDialog(null);

  function readNow(): void {
    read
      .mutateAsync({ id })
      .then(({ problem }) => (problem ? toast.error(problem) : toast.success(`${name} was read.`)), toastError);
  }

  return (
    <li className="space-y-3 px-4 py-3">
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64 space-y-1 wrap-anywhere">
          <div className="flex flex-wrap items-center gap-1.5">
            <span className="font-medium">{name}</span>
            {!enabled && <Badge tone="warning">Paused</Badge>}
            {reading && <Badge tone="info">Reading</Badge>}
            {counts && counts.problems > 0 && <Badge tone="warning">{countOf(counts.problems, 'problem')}</Badge>}
          </div>
          <p className="text-[13px] text-muted">
            {REGISTRY_TEXT[kind].label} · {url}
          </p>
        </div>
        <RowActions
          {...{ name, enabled }}
          toggling={change.isPending}
          onToggle={() => change.mutate({ id, body: { enabled: !enabled } }, { onError: toastError })}
          onChoose={setDialog}
        >
          <Button size="sm" pending={read.isPending || reading} onClick={readNow}>
            Read now
          </Button>
        </RowActions>
      </div>
      <LastRead registry={registry} />
      {dialog === 'edit' && <RegistryDialog registry={registry} onClose={close} />}
      {dialog === 'remove' && (
        <FormDialog
          open
          danger
          onOpenChange={close}
          title={`Remove ${name}?`}
          description="Its servers stay in the inventory and are still audited. Those in intake stop counting against coverage."
          submitLabel="Remove registry"
          onSubmit={() => remove.mutateAsync({ id }).then(() => toast.success('Registry removed.'))}
        />
      )}
    </li>
  );
}
