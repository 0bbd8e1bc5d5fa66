'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { SearchX, UserPlus } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, useQueryStates } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { useMe } from '@/components/api/me';
import { ExportButton } from '@/components/lists/export-button';
import { TableFallback } from '@/components/lists/table-fallback';
import { useList } from '@/components/lists/use-list';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { DataTable, type Column } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { Pager } from '@/components/ui/pager';
import { SearchInput } from '@/components/ui/search-input';
import { Time } from '@/components/ui/time';
import type { UserView } from '@/lib/access/schemas';
import { InviteDialog } from './invite-dialog';
import { PendingInvitations } from './pending-invitations';
import { PersonActions } from './person-actions';
import { ROLE_LABELS } from './role-field';
import { SingleSignOnCard } from './single-sign-on-card';
import { usePasswordsOff } from './use-passwords-off';

const PARAMS = { q: parseAsString.withDefault(''), cursor: parseAsString };

function Person({ person }: { person: UserView }): ReactNode {
  const me = useMe();
  return (
    <div className="wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2 font-medium">
        <bdi>{person.name}</bdi>
        {person.id === me.id && <Badge>You</Badge>}
        {person.singleSignOn && <Badge>Single sign-on</Badge>}
        {person.disabled && <Badge tone="warning">Disabled</Badge>}
      </p>
      <p className="text-xs text-muted">{person.email}</p>
    </div>
  );
}

const WIDE = 'max-md:hidden';
const COLUMNS: Column<UserView>[] = [
  { key: 'person', header: 'Person', cell: (person) => <Person person={person} /> },
  { key: 'role', header: 'Role', cell: ({ role }) => ROLE_LABELS[role] },
  {
    key: 'groups',
    header: 'Groups',
    className: WIDE,
    cell: ({ groups, tenant }) => (
      <div className="max-w-56 wrap-anywhere">
        <p className="line-clamp-2">{groups.join(', ') || <span className="text-muted">None</span>}</p>
        {tenant && <p className="text-xs text-muted">Tenant: {tenant}</p>}
      </div>
    ),
  },
  {
    key: 'servers',
    header: 'Servers owned',
    className: WIDE,
    cell: ({ id, servers }) =>
      servers > 0 ? (
        <Link href={`/servers?ownerId=${id}`} prefetch={false} className="link">
          {servers}
        </Link>
      ) : (
        0
      ),
  },
  { key: 'sessions', header: 'Sessions', className: WIDE, cell: ({ sessions }) => sessions },
  { key: 'tokens', header: 'API tokens', className: WIDE, cell: ({ tokens }) => tokens },
  {
    key: 'joined',
    header: 'Joined',
    className: WIDE,
    cell: ({ createdAt }) => <Time value={createdAt} format="date" />,
  },
  {
    key: 'actions',
    header: <span className="sr-only">Actions</span>,
    align: 'right',
    cell: (person) => <PersonActions person={person} />,
  },
];

export function PeopleView(): ReactNode {
  const [{ q, cursor }, setParams] = useQueryStates(PARAMS);
  const [inviting, setInviting] = useState(false);
  const passwordsOff = usePasswordsOff();
  const people = useList(
    'GET /users',
    { query: { q, cursor: cursor ?? undefined } },
    { placeholderData: keepPreviousData },
  );
  return (
    <>
      <div className="space-y-3">
        <div className="flex flex-wrap justify-between gap-2">
          <SearchInput label="Search people" value={q} onChange={(text) => setParams({ q: text, cursor: null })} />
          <div className="flex gap-2">
            <ExportButton list={people} />
            <Button variant="primary" disabledReason={passwordsOff} onClick={() => setInviting(true)}>
              <UserPlus aria-hidden />
              Invite
            </Button>
          </div>
        </div>
        <DataTable
          label="People"
          columns={COLUMNS}
          rows={people.data?.items}
          rowKey={({ id }) => id}
          loading={people.isPending}
          skeletonRows={4}
          empty={
            <TableFallback query={people}>
              <EmptyState icon={SearchX} title="Nobody matches" description="Try part of a name or an email address." />
            </TableFallback>
          }
        />
        {people.data && (
          <Pager
            total={people.data.total}
            noun="person"
            plural="people"
            cursor={cursor}
            nextCursor={people.data.nextCursor}
            onCursorChange={(next) => setParams({ cursor: next })}
          />
        )}
      </div>
      <SingleSignOnCard />
      <PendingInvitations />
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </>
  );
}
