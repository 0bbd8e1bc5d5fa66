'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { ExportButton } from '@/components/lists/export-button';
import { TableFallback } from '@/components/lists/table-fallback';
import { useList } from '@/components/lists/use-list';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DataTable, type Column } from '@/components/ui/data-table';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/time';
import type { InvitationView } from '@/lib/access/schemas';
import { ROLE_LABELS } from './role-field';

export function PendingInvitations(): ReactNode {
  const invitations = useList('GET /invitations', {});
  const revoke = useAction('DELETE /invitations/{id}');
  const [revoking, setRevoking] = useState<InvitationView | null>(null);
  const columns: Column<InvitationView>[] = [
    {
      key: 'email',
      header: 'Email',
      cell: ({ email }) => <span className="wrap-anywhere">{email ?? 'First admin'}</span>,
    },
    { key: 'for', header: 'For', cell: ({ kind, role }) => (kind === 'reset' ? 'Password reset' : ROLE_LABELS[role]) },
    {
      key: 'expires',
      header: 'Expires',
      className: 'max-sm:hidden',
      cell: ({ expiresAt }) => <Time value={expiresAt} />,
    },
    {
      key: 'actions',
      header: <span className="sr-only">Actions</span>,
      align: 'right',
      cell: (invitation) => (
        <Button size="sm" onClick={() => setRevoking(invitation)}>
          Revoke
        </Button>
      ),
    },
  ];
  return (
    <Card
      flush
      title="Pending invitations"
      description="Links that have not been used yet. If one is lost, make another: it replaces the old one."
      actions={<ExportButton list={invitations} />}
    >
      <DataTable
        bare
        label="Pending invitations"
        columns={columns}
        rows={invitations.data?.items}
        rowKey={({ id }) => id}
        loading={invitations.isPending}
        skeletonRows={1}
        empty={
          <TableFallback query={invitations}>
            <p className="p-4 text-[13px] text-muted">No invitation is waiting.</p>
          </TableFallback>
        }
      />
      {revoking && (
        <FormDialog
          open
          onOpenChange={() => setRevoking(null)}
          title="Revoke this link?"
          description={`${revoking.email ?? 'Its holder'} will no longer be able to use it.`}
          danger
          submitLabel="Revoke link"
          onSubmit={() => revoke.mutateAsync({ id: revoking.id }).then(() => toast.success('Link revoked.'))}
        />
      )}
    </Card>
  );
}
