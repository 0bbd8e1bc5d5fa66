'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { DataTable, type Column } from '@/components/ui/data-table';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/time';
import type { TokenView } from '@/lib/access/schemas';

type Token = Pick<TokenView, 'id' | 'name' | 'prefix' | 'lastUsedAt' | 'expiresAt'>;

interface TokenTableProps<Row> {
  label: string;
  tokens: Row[] | undefined;
  /** When they were read, in milliseconds. */
  readAt: number;
  loading?: boolean;
  empty: ReactNode;
  onRevoke: (id: string) => Promise<unknown>;
  /** What revoking one does. */
  consequence?: string;
  nameHeader?: string;
  /** One more column. On a phone it takes the place of the expiry. */
  extra?: Column<Row>;
}

export function TokenTable<Row extends Token>(props: TokenTableProps<Row>): ReactNode {
  const { label, tokens, readAt, loading, empty, onRevoke, extra } = props;
  const { nameHeader = 'Token', consequence = 'The gateway refuses it within 5 seconds.' } = props;
  const [revoking, setRevoking] = useState<Row | null>(null);
  const columns: Column<Row>[] = [
    {
      key: 'name',
      header: nameHeader,
      cell: ({ name, prefix }) => (
        <>
          <p className="font-medium wrap-anywhere">{name}</p>
          <p className="font-mono text-xs text-muted">{prefix}…</p>
        </>
      ),
    },
    ...(extra ? [extra] : []),
    {
      key: 'used',
      header: 'Last used',
      className: 'max-sm:hidden',
      cell: ({ lastUsedAt }) => (lastUsedAt ? <Time value={lastUsedAt} /> : <span className="text-muted">Never</span>),
    },
    {
      key: 'expires',
      header: 'Expires',
      className: extra && 'max-sm:hidden',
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
          description={consequence}
          submitLabel="Revoke token"
          onSubmit={() => onRevoke(revoking.id).then(() => toast.success('Token revoked.'))}
        />
      )}
    </>
  );
}
