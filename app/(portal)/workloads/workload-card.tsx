'use client';

import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { NewTokenDialog } from '@/components/tokens/new-token-dialog';
import { TokenTable } from '@/components/tokens/token-table';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { WorkloadView } from '@/lib/gateway/callers/schemas';
import { WorkloadDialog } from './workload-dialog';

export function WorkloadCard({ workload, readAt }: { workload: WorkloadView; readAt: number }): ReactNode {
  const { id, name, description, owner, groups, tenant, synthetic, disabled, tokens } = workload;
  const create = useAction('POST /workloads/{id}/tokens');
  const revoke = useAction('DELETE /workload-tokens/{id}');
  const [dialog, setDialog] = useState<'edit' | 'token' | null>(null);
  const close = (): void => setDialog(null);
  const facts = [
    `Owned by ${owner?.name ?? 'Gatehouse'}`,
    tenant && `Tenant: ${tenant}`,
    groups.length > 0 && `Groups: ${groups.join(', ')}`,
  ];
  return (
    <Card
      flush
      title={
        <span className="flex flex-wrap items-center gap-2">
          {name}
          {synthetic && <Badge tone="info">Synthetic</Badge>}
          {disabled && <Badge tone="warning">Disabled</Badge>}
          {owner?.disabled && <Badge tone="warning">Needs a new owner</Badge>}
        </span>
      }
      description={
        <>
          {description && <p>{description}</p>}
          <p>{facts.filter(Boolean).join(' · ')}</p>
        </>
      }
      actions={
        <>
          <Button onClick={() => setDialog('edit')}>Edit</Button>
          {!synthetic && (
            <Button disabledReason={disabled && 'Enable it first.'} onClick={() => setDialog('token')}>
              New token
            </Button>
          )}
        </>
      }
    >
      <TokenTable
        label={`Tokens of ${name}`}
        {...{ tokens, readAt }}
        onRevoke={(tokenId) => revoke.mutateAsync({ id: tokenId })}
        empty={<p className="p-4 text-[13px] text-muted">It has no token.</p>}
      />
      {dialog === 'edit' && <WorkloadDialog workload={workload} onClose={close} />}
      {dialog === 'token' && (
        <NewTokenDialog
          title={`New token for ${name}`}
          create={(body) => create.mutateAsync({ id, body })}
          onClose={close}
        />
      )}
    </Card>
  );
}
