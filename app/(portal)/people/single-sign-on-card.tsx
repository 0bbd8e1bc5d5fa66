'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction, useApi } from '@/components/api/hooks';
import { ExportRowsButton } from '@/components/lists/export-button';
import { Pending } from '@/components/ui/pending';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { DataTable, type Column } from '@/components/ui/data-table';
import { DescriptionList } from '@/components/ui/description-list';
import { FormDialog } from '@/components/ui/form-dialog';
import { audiencesOf, type GroupMapping, type SingleSignOn } from '@/lib/access/sso/schemas';
import type { Columns } from '@/lib/sheets/csv';
import { MappingDialog } from './mapping-dialog';
import { ROLE_LABELS } from './role-field';

/** Holds the list as it was when the dialog opened, so that another admin's change is noticed and not undone. */
type Edit = Pick<SingleSignOn, 'mappings' | 'basis'> & { mapping?: GroupMapping; removing?: boolean };

const NONE = <span className="text-muted">None</span>;

const EXPORTED: Columns<GroupMapping> = {
  Group: (mapping) => mapping.group,
  Role: (mapping) => mapping.role,
  'Audience groups': audiencesOf,
  Tenant: (mapping) => mapping.tenant,
};

function ProviderFacts({ sso: { provider, redirectUri, passwords } }: { sso: SingleSignOn }): ReactNode {
  const redirect = {
    label: 'Redirect address',
    value: (
      <span className="inline-flex items-center gap-1 wrap-anywhere">
        {redirectUri}
        <CopyButton value={redirectUri} label="Copy the redirect address" />
      </span>
    ),
  };
  const howTo = 'None yet. Set GATEHOUSE_OIDC_ISSUER, GATEHOUSE_OIDC_CLIENT_ID and GATEHOUSE_OIDC_CLIENT_SECRET.';
  if (!provider) return <DescriptionList items={[{ label: 'Provider', value: howTo }, redirect]} />;
  return (
    <DescriptionList
      items={[
        { label: 'Provider', value: provider.issuer },
        { label: 'Client', value: provider.clientId },
        redirect,
        { label: 'Groups claim', value: provider.groupsClaim },
        { label: 'Always admins', value: provider.adminGroups.join(', ') || NONE },
        { label: 'Passwords', value: passwords ? 'On' : 'Off, but for an emergency' },
      ]}
    />
  );
}

function EditDialog({ edit, onClose }: { edit: Edit; onClose: () => void }): ReactNode {
  const { mappings, basis, mapping, removing } = edit;
  const put = useAction('PUT /single-sign-on/mappings');
  function save(...replacement: GroupMapping[]): Promise<unknown> {
    const next = mapping
      ? mappings.flatMap((one) => (one === mapping ? replacement : one))
      : [...mappings, ...replacement];
    return put.mutateAsync({ body: { mappings: next, basis } }).then(() => toast.success('Mappings saved.'));
  }
  if (!removing) return <MappingDialog mapping={mapping} onSave={save} onClose={onClose} />;
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title="Remove this mapping?"
      description="Members who are in no other mapped group lose their sessions, tokens and password now."
      confirmName={mapping?.group}
      submitLabel="Remove"
      onSubmit={() => save()}
    />
  );
}

export function SingleSignOnCard(): ReactNode {
  const query = useApi('GET /single-sign-on', {});
  const [edit, setEdit] = useState<Edit | null>(null);
  const sso = query.data;
  const open = (mapping?: GroupMapping, removing?: boolean): void => sso && setEdit({ ...sso, mapping, removing });
  const columns: Column<GroupMapping>[] = [
    { key: 'group', header: 'Group', cell: ({ group }) => <span className="font-medium wrap-anywhere">{group}</span> },
    { key: 'role', header: 'Role', cell: ({ role }) => ROLE_LABELS[role] },
    {
      key: 'audiences',
      header: 'Audience groups',
      className: 'max-md:hidden wrap-anywhere',
      cell: (mapping) => audiencesOf(mapping).join(', '),
    },
    { key: 'tenant', header: 'Tenant', className: 'max-md:hidden', cell: ({ tenant }) => tenant ?? NONE },
    {
      key: 'actions',
      header: <span className="sr-only">Actions</span>,
      align: 'right',
      cell: (mapping) => (
        <div className="flex justify-end gap-2">
          <Button size="sm" variant="ghost" onClick={() => open(mapping, true)}>
            Remove
          </Button>
          <Button size="sm" onClick={() => open(mapping)}>
            Edit
          </Button>
        </div>
      ),
    },
  ];
  return (
    <Card
      flush
      title="Single sign-on"
      description="Groups at your identity provider decide who gets in, in which role and in which audiences. The highest role counts."
      actions={
        sso && (
          <>
            <ExportRowsButton name="group-mappings" columns={EXPORTED} rows={sso.mappings} />
            <Button onClick={() => open()}>Map a group</Button>
          </>
        )
      }
    >
      <div className="p-4">{sso ? <ProviderFacts sso={sso} /> : <Pending query={query} />}</div>
      {sso && sso.mappings.length > 0 && (
        <div className="border-t">
          <DataTable bare label="Group mappings" columns={columns} rows={sso.mappings} rowKey={({ group }) => group} />
        </div>
      )}
      {edit && <EditDialog edit={edit} onClose={() => setEdit(null)} />}
    </Card>
  );
}
