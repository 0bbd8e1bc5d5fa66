'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useMe } from '@/components/api/me';
import { textOf } from '@/components/forms/form-text';
import { OwnerSelect } from '@/components/lists/owner-select';
import { SelectionBar, type Selection } from '@/components/lists/selection';
import { useBulkAction } from '@/components/lists/use-bulk-action';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { countOf } from '@/components/ui/format';
import { can } from '@/lib/access/permissions';
import type { ServerSummary } from '@/lib/inventory/schemas';
import { AdoptDialog } from './adopt-dialog';

export function BulkActions({ selection }: { selection: Selection<ServerSummary> }): ReactNode {
  const me = useMe();
  const { rows, onChange } = selection;
  const [dialog, setDialog] = useState<'adopt' | 'assign' | null>(null);
  const audit = useBulkAction<ServerSummary>('server', 'queued for an audit');
  const assign = useBulkAction<ServerSummary>('server', 'reassigned');
  const ownsOne = rows.some(({ owner }) => can(me, 'audits:run', { ownerId: owner?.id ?? null }));

  return (
    <>
      <SelectionBar selection={selection} noun="server">
        <Button
          pending={audit.isPending}
          disabledReason={!ownsOne && 'Only its owner or a reviewer can start an audit.'}
          onClick={() =>
            void audit.mutateAsync({ rows, act: ({ id }) => api('POST /servers/{id}/runs', { id }) }).then(onChange)
          }
        >
          Audit now
        </Button>
        {can(me, 'servers:assign') && <Button onClick={() => setDialog('assign')}>Assign owner</Button>}
        {can(me, 'stages:decide') && <Button onClick={() => setDialog('adopt')}>Adopt</Button>}
      </SelectionBar>
      <FormDialog
        open={dialog === 'assign'}
        onOpenChange={() => setDialog(null)}
        title={`Assign an owner to ${countOf(rows.length, 'server')}`}
        submitLabel="Assign owner"
        onSubmit={(form) => {
          const body = { ownerId: textOf(form, 'ownerId') };
          return assign.mutateAsync({ rows, act: ({ id }) => api('PATCH /servers/{id}', { id, body }) }).then(onChange);
        }}
      >
        <OwnerSelect
          required
          hint="The owner answers findings and requests stages, and cannot approve these servers."
        />
      </FormDialog>
      {dialog === 'adopt' && (
        <AdoptDialog serverIds={selection.selected} onRefused={onChange} onClose={() => setDialog(null)} />
      )}
    </>
  );
}
