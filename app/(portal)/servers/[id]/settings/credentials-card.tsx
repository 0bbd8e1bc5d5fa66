'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { isHosted } from '@/lib/inventory/kinds';
import type { RevisionView } from '@/lib/inventory/schemas';

type Credential = RevisionView['credentials'][number];
interface Change {
  location: Credential['location'];
  /** Null for a name that the revision does not use yet. */
  name: string | null;
  remove?: boolean;
}

const LOCATIONS = { env: 'Variable', headers: 'Header', inline: 'In the URL or arguments' };

function CredentialDialog({
  change: { location, name, remove },
  onClose,
}: {
  change: Change;
  onClose: () => void;
}): ReactNode {
  const { server, choice } = useServer();
  const store = useAction('PUT /servers/{id}/revisions/{revision}/credentials');
  const isHeader = location === 'headers';
  async function submit(form: FormData): Promise<void> {
    const body = { location, name: name ?? textOf(form, 'name'), value: remove ? null : textOf(form, 'value') };
    await store.mutateAsync({ id: server.id, revision: choice, body });
    toast.success(remove ? 'Credential removed' : 'Credential stored');
  }
  if (remove) {
    return (
      <FormDialog
        open
        onOpenChange={onClose}
        title={`Remove ${name}`}
        description="The value cannot be recovered, and audits run without it."
        submitLabel="Remove"
        danger
        onSubmit={submit}
      />
    );
  }
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={name ? `Set ${name}` : 'Add a credential'}
      description="It is stored encrypted and never shown again. Use a non-production key with the least access."
      submitLabel="Store credential"
      onSubmit={submit}
    >
      {name === null && (
        <Field label={`${LOCATIONS[location]} name`}>
          <Input
            name="name"
            required
            maxLength={300}
            autoComplete="off"
            defaultValue={isHeader ? 'Authorization' : ''}
          />
        </Field>
      )}
      <Field
        label="Value"
        hint={isHeader && 'The whole header value, with “Bearer ” in front if the server expects it.'}
      >
        <Input name="value" type="password" required autoComplete="new-password" />
      </Field>
    </FormDialog>
  );
}

export function CredentialsCard(): ReactNode {
  const { revision, whyNot } = useServer();
  const [change, setChange] = useState<Change | null>(null);
  const refusal = whyNot('servers:edit');
  return (
    <Card
      flush
      title="Credentials"
      description="Used only for audits. A value can be replaced, but never read back."
      actions={
        <Button
          disabledReason={
            refusal ?? (!revision.editable && 'A new name changes the approved settings. Add it to a candidate.')
          }
          onClick={() => setChange({ location: isHosted(revision.kind) ? 'headers' : 'env', name: null })}
        >
          Add credential
        </Button>
      }
    >
      <ul aria-label="Credentials" className="divide-y text-[13px]">
        {revision.credentials.map(({ location, name, stored, exposed }) => (
          <li key={`${location} ${name}`} className="flex flex-wrap items-center gap-2 px-4 py-2.5">
            <div className="min-w-0 flex-1 basis-48">
              <ServerText mono truncate text={name} className="font-medium" />
              <p className="text-xs text-muted">{LOCATIONS[location]}</p>
              {exposed && (
                <p className="text-xs text-danger">
                  It was written in the clear. Rotate it at its issuer, then replace it here.
                </p>
              )}
            </div>
            {exposed ? (
              <Badge tone="danger">Exposed</Badge>
            ) : (
              <Badge tone={stored ? 'success' : 'neutral'}>{stored ? 'Stored' : 'Not set'}</Badge>
            )}
            <Button size="sm" disabledReason={refusal} onClick={() => setChange({ location, name })}>
              {stored ? 'Replace' : 'Set'}
            </Button>
            {stored && (
              <Button
                size="sm"
                variant="ghost"
                disabledReason={refusal}
                onClick={() => setChange({ location, name, remove: true })}
              >
                Remove
              </Button>
            )}
          </li>
        ))}
        {revision.credentials.length === 0 && (
          <li className="px-4 py-3 text-muted">This revision uses no credentials.</li>
        )}
      </ul>
      {change && <CredentialDialog change={change} onClose={() => setChange(null)} />}
    </Card>
  );
}
