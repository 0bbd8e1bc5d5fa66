'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { api, type ApiError } from '@/components/api/client';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { isHosted } from '@/lib/inventory/kinds';
import { CredentialFields } from './credential-fields';
import { NewOwnerField } from './new-owner';
import { PlannedServer, type Planned } from './planned-server';
import type { Details } from './use-details';

interface AddOneFormProps {
  text: string;
  server: Planned | undefined;
  current: boolean;
  details: Details;
}

export function AddOneForm({ text, server, current, details }: AddOneFormProps): ReactNode {
  const router = useRouter();
  const client = useQueryClient();
  const { name, ownerId, credentials, change } = details;
  const hosted = isHosted(server?.kind ?? '');
  const takesCredentials = server ? server.kind !== 'catalogue' : credentials.length > 0;
  const secrets = Object.fromEntries(credentials.map((row) => [row.name.trim(), row.value]));
  // Not useAction: refreshing the preview would call the new server a duplicate of itself.
  const add = useMutation<{ id: string }, ApiError>({
    mutationFn: () =>
      api('POST /servers', {
        body: {
          input: text,
          name: name?.trim() || undefined,
          ownerId: ownerId || undefined,
          credentials: { [hosted ? 'headers' : 'env']: takesCredentials ? secrets : {} },
        },
      }),
    onSuccess({ id }) {
      void client.invalidateQueries({ refetchType: 'none' });
      router.push(`/servers/${id}`);
    },
  });
  const nameError = add.error?.fields.name;
  const blocker =
    (!current && 'Reading what you typed…') ||
    (!server && 'Enter a server first.') ||
    server?.refusal ||
    (server?.existing && !name?.trim() && 'It is in the inventory. Give it another name to add it again.');

  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        if (!blocker) add.mutate();
      }}
    >
      {server && (
        <Card title="Preview">
          <PlannedServer server={server} />
        </Card>
      )}
      <Card>
        <div className="space-y-4">
          <div className="grid gap-4 sm:grid-cols-2">
            <Field label="Name" error={nameError}>
              <Input
                maxLength={100}
                autoComplete="off"
                placeholder={server?.name}
                value={name ?? server?.name ?? ''}
                onChange={(event) => change({ name: event.target.value })}
              />
            </Field>
            <NewOwnerField details={details} />
          </div>
          {takesCredentials && (
            <CredentialFields hosted={hosted} rows={credentials} onChange={(rows) => change({ credentials: rows })} />
          )}
        </div>
      </Card>
      {add.error && !nameError && (
        <Callout tone="danger">
          <ServerText text={add.error.message} />
        </Callout>
      )}
      <Button
        type="submit"
        variant="primary"
        size="lg"
        pending={add.isPending || add.isSuccess}
        disabledReason={blocker}
      >
        Add and audit
      </Button>
    </form>
  );
}
