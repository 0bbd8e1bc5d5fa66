'use client';

import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { ExportButton } from '@/components/lists/export-button';
import { TableFallback } from '@/components/lists/table-fallback';
import { useList } from '@/components/lists/use-list';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DataTable, type Column } from '@/components/ui/data-table';
import { Time } from '@/components/ui/time';
import type { SessionView } from '@/lib/access/schemas';
import { deviceName } from './device-name';

function RevokeSession({ id }: { id: string }): ReactNode {
  const end = useAction('DELETE /sessions/{id}');
  const revoke = (): Promise<unknown> =>
    end.mutateAsync({ id }).then(() => toast.success('Session ended.'), toastError);
  return (
    <Button size="sm" pending={end.isPending} onClick={revoke}>
      Revoke
    </Button>
  );
}

const COLUMNS: Column<SessionView>[] = [
  { key: 'device', header: 'Device', cell: ({ userAgent }) => <ServerText text={deviceName(userAgent)} truncate /> },
  {
    key: 'started',
    header: 'Signed in',
    className: 'max-sm:hidden',
    cell: ({ createdAt }) => <Time value={createdAt} format="local" />,
  },
  {
    key: 'seen',
    header: 'Last active',
    className: 'max-sm:hidden',
    cell: ({ lastSeenAt }) => <Time value={lastSeenAt} />,
  },
  {
    key: 'actions',
    header: <span className="sr-only">Actions</span>,
    align: 'right',
    cell: ({ id, current }) => (current ? <Badge tone="success">This session</Badge> : <RevokeSession id={id} />),
  },
];

export function SessionsCard(): ReactNode {
  const sessions = useList('GET /sessions', {});
  return (
    <Card
      flush
      title="Sessions"
      description="Revoke any that you do not recognise, then change your password."
      actions={<ExportButton list={sessions} />}
    >
      <DataTable
        bare
        label="Sessions"
        columns={COLUMNS}
        rows={sessions.data?.items}
        rowKey={({ id }) => id}
        loading={sessions.isPending}
        skeletonRows={1}
        empty={<TableFallback query={sessions} />}
      />
    </Card>
  );
}
