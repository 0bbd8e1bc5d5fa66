'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import Link from 'next/link';
import { parseAsBoolean, useQueryStates } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { ListToolbar } from '@/components/lists/export-button';
import { idParam } from '@/components/lists/list-params';
import { PagedTable } from '@/components/lists/paged-table';
import { ServerLink } from '@/components/lists/server-link';
import { useList } from '@/components/lists/use-list';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import type { Column } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { FormDialog } from '@/components/ui/form-dialog';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { can } from '@/lib/access/permissions';
import type { ExceptionView } from '@/lib/findings/schemas';
import { ROWS } from '@/lib/policy/rows';
import { ExceptionState } from './exception-state';

const PARAMS = { active: parseAsBoolean.withDefault(true), cursor: idParam };
const STATES = [
  { value: 'active', label: 'In force' },
  { value: 'ended', label: 'Ended' },
];

const COLUMNS: Column<ExceptionView>[] = [
  {
    key: 'subject',
    header: 'Accepted risk',
    className: 'w-1/3 min-w-52',
    cell: ({ finding, row, server, reason }) => (
      <>
        <Link
          href={finding ? `/findings/${finding.id}` : `/servers/${server.id}/review`}
          prefetch={false}
          className="font-medium hover:underline"
        >
          {row ? `Criterion: ${ROWS[row].title}` : <ServerText truncate text={finding?.name ?? ''} />}
        </Link>
        <ServerText text={reason} limit={200} className="block text-xs text-muted" />
      </>
    ),
  },
  { key: 'server', header: 'Server', cell: ({ server }) => <ServerLink server={server} /> },
  {
    key: 'owner',
    header: 'Owner',
    cell: ({ owner }) => <bdi className="block w-max max-w-36 wrap-anywhere">{owner.name}</bdi>,
  },
  {
    key: 'granted',
    header: 'Granted by',
    className: 'max-xl:hidden',
    cell: (row) => <bdi className="block w-max max-w-36 wrap-anywhere">{row.grantedByName}</bdi>,
  },
  { key: 'state', header: 'State', cell: (row) => <ExceptionState exception={row} /> },
];

export function ExceptionList({ serverId }: { serverId?: string }): ReactNode {
  const me = useMe();
  // A server's page shows this beside its findings, which have a cursor of their own.
  const [{ active, cursor }, setParams] = useQueryStates(PARAMS, { urlKeys: { cursor: 'exceptionCursor' } });
  const query = useList(
    'GET /exceptions',
    { query: { serverId, active, cursor: cursor ?? undefined } },
    { placeholderData: keepPreviousData, refetchInterval: IDLE_POLL_MS },
  );
  const [revoking, setRevoking] = useState<ExceptionView | null>(null);
  const revoke = useAction('DELETE /exceptions/{id}');

  const columns = COLUMNS.filter(({ key }) => !serverId || key !== 'server');
  if (active && can(me, 'findings:triage')) {
    columns.push({
      key: 'revoke',
      header: <span className="sr-only">Actions</span>,
      align: 'right',
      cell: (row) => (
        <Button size="sm" onClick={() => setRevoking(row)}>
          Revoke
        </Button>
      ),
    });
  }

  return (
    <div className="space-y-3">
      <ListToolbar list={query}>
        <SegmentedControl
          label="Exceptions shown"
          options={STATES}
          value={active ? 'active' : 'ended'}
          onValueChange={(value) => void setParams({ active: value === 'active', cursor: null })}
        />
      </ListToolbar>
      <PagedTable
        label="Exceptions"
        noun="exception"
        query={query}
        columns={columns}
        skeletonRows={3}
        cursor={cursor}
        onCursorChange={(next) => void setParams({ cursor: next })}
        empty={
          <EmptyState
            icon={ShieldCheck}
            title={active ? 'No exceptions in force' : 'No exception has ended'}
            description="A reviewer can accept the risk of a finding or an unmet criterion, with an owner, a reason and an expiry."
          />
        }
      />
      {revoking && (
        <FormDialog
          open
          danger
          onOpenChange={() => setRevoking(null)}
          title="Revoke this exception?"
          description={revoking.finding ? 'The finding opens again at once.' : 'The criterion counts as unmet again.'}
          submitLabel="Revoke"
          onSubmit={() => revoke.mutateAsync({ id: revoking.id })}
        >
          <ServerText text={revoking.reason} className="block rounded-md bg-subtle px-3 py-2" />
        </FormDialog>
      )}
    </div>
  );
}
