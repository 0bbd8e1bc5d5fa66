'use client';

import { KeyRound, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { TableFallback } from '@/components/shell/table-fallback';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DataTable, type Column } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/time';
import type { TokenView } from '@/lib/access/schemas';
import { CreateTokenDialog } from './create-token-dialog';

export function TokensCard(): ReactNode {
  const tokens = useList('GET /tokens', {});
  const revoke = useAction('DELETE /tokens/{id}');
  const [creating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<TokenView | null>(null);

  const columns: Column<TokenView>[] = [
    {
      key: 'name',
      header: 'Name',
      cell: ({ name, prefix }) => (
        <>
          <p className="font-medium wrap-anywhere">{name}</p>
          <p className="font-mono text-xs text-muted">{prefix}…</p>
        </>
      ),
    },
    {
      key: 'scopes',
      header: 'Scopes',
      cell: ({ scopes }) => (
        <div className="flex flex-wrap gap-1">
          {scopes.map((scope) => (
            <Badge key={scope}>{scope}</Badge>
          ))}
        </div>
      ),
    },
    {
      key: 'used',
      header: 'Last used',
      className: 'max-sm:hidden',
      cell: ({ lastUsedAt }) => (lastUsedAt ? <Time value={lastUsedAt} /> : <span className="text-muted">Never</span>),
    },
    {
      key: 'expires',
      header: 'Expires',
      className: 'max-sm:hidden',
      cell: ({ expiresAt }) =>
        Date.parse(expiresAt) < tokens.dataUpdatedAt ? (
          <Badge tone="warning">Expired</Badge>
        ) : (
          <Time value={expiresAt} format="date" />
        ),
    },
    {
      key: 'actions',
      header: <span className="sr-only">Actions</span>,
      align: 'right',
      cell: (token) => (
        <Button size="sm" onClick={() => setRevoking(token)}>
          Revoke
        </Button>
      ),
    },
  ];

  return (
    <Card
      flush
      title="API tokens"
      description="A token acts as you, within its scopes. It can never approve a stage."
      actions={
        <>
          <ExportButton list={tokens} />
          <Button onClick={() => setCreating(true)}>
            <Plus aria-hidden />
            New token
          </Button>
        </>
      }
    >
      <DataTable
        bare
        label="API tokens"
        columns={columns}
        rows={tokens.data?.items}
        rowKey={({ id }) => id}
        loading={tokens.isPending}
        skeletonRows={2}
        empty={
          <TableFallback query={tokens}>
            <EmptyState
              icon={KeyRound}
              title="No tokens"
              description="Create one to call Gatehouse from a script or a pipeline."
            />
          </TableFallback>
        }
      />
      {creating && <CreateTokenDialog onClose={() => setCreating(false)} />}
      {revoking && (
        <FormDialog
          open
          onOpenChange={() => setRevoking(null)}
          title={`Revoke ${revoking.name}?`}
          description="Whatever uses this token stops working at once."
          danger
          submitLabel="Revoke token"
          onSubmit={() => revoke.mutateAsync({ id: revoking.id }).then(() => toast.success('Token revoked.'))}
        />
      )}
    </Card>
  );
}
