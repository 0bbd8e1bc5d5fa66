'use client';

import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { Disclosure } from '@/components/ui/disclosure';
import { IntegrationRow } from '@/components/setup/integration-row';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { countOf } from '@/components/ui/format';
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

  function readNow(): void {
    read
      .mutateAsync({ id })
      .then(({ problem }) => (problem ? toast.error(problem) : toast.success(`${name} was read.`)), toastError);
  }

  return (
    <IntegrationRow
      {...{ name, enabled }}
      badges={
        <>
          {reading && <Badge tone="info">Reading</Badge>}
          {counts && counts.problems > 0 && <Badge tone="warning">{countOf(counts.problems, 'problem')}</Badge>}
        </>
      }
      details={
        <p className="text-muted">
          {REGISTRY_TEXT[kind].label} · {url}
        </p>
      }
      action={
        <Button size="sm" pending={read.isPending || reading} onClick={readNow}>
          Read now
        </Button>
      }
      toggling={change.isPending}
      onToggle={() => change.mutate({ id, body: { enabled: !enabled } }, { onError: toastError })}
      editDialog={(close) => <RegistryDialog registry={registry} onClose={close} />}
      removal={{
        submitLabel: 'Remove registry',
        description:
          'Its servers stay in the inventory and are still audited. Those in intake stop counting against coverage.',
        onSubmit: () => remove.mutateAsync({ id }).then(() => toast.success('Registry removed.')),
      }}
    >
      <LastRead registry={registry} />
    </IntegrationRow>
  );
}
