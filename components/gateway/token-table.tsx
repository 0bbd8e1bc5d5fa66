'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { DataTable, type Column } from '@/components/ui/data-table';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/time';
import type { GatewayTokenView } from '@/lib/gateway/callers/schemas';

interface TokenTableProps {
  label: string;
  tokens: GatewayTokenView[] | undefined;
  /** When they were read, in milliseconds. */
  readAt: number;
  loading?: boolean;
  empty: ReactNode;
  onRevoke: (id: string) => Promise<unknown>;
}

export function TokenTable({ label, tokens, readAt, loading, empty, onRevoke }: TokenTableProps): ReactNode {
  const [revoking, setRevoking] = useState<GatewayTokenView | null>(null);
  const columns: Column<GatewayTokenView>[] = [
    {
      key: 'name',
      header: 'Token',
      cell: ({ name, prefix }) => (
        <>
          <p className="font-medium wrap-anywhere">{name}</p>
          <p className="font-mono text-xs text-muted">{prefix}…</p>
        </>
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
      cell: ({ expiresAt }) =>
        Date.parse(expiresAt) < readAt ? (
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
    <>
      <DataTable bare {...{ label, columns, loading, empty }} rows={tokens} rowKey={({ id }) => id} skeletonRows={2} />
      {revoking && (
        <FormDialog
          open
          danger
          onOpenChange={() => setRevoking(null)}
          title={`Revoke ${revoking.name}?`}
          description="The gateway refuses it within 5 seconds."
          submitLabel="Revoke token"
          onSubmit={() => onRevoke(revoking.id).then(() => toast.success('Token revoked.'))}
        />
      )}
    </>
  );
}
