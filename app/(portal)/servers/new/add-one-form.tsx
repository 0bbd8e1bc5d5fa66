'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { api, type ApiError } from '@/components/api/client';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { isHosted } from '@/lib/inventory/kinds';
import { CredentialFields, credentialsFrom } from './credential-fields';
import { NewOwnerField, newOwnerFrom } from './new-owner';
import { PlannedServer, type Planned } from './planned-server';

interface AddOneFormProps {
  text: string;
  server: Planned | undefined;
  current: boolean;
}

export function AddOneForm({ text, server, current }: AddOneFormProps): ReactNode {
  const router = useRouter();
  const client = useQueryClient();
  const [name, setName] = useState<string | null>(null);
  const hosted = isHosted(server?.kind ?? '');
  // Not useAction: refreshing the preview would call the new server a duplicate of itself.
  const add = useMutation<{ id: string }, ApiError, FormData>({
    mutationFn: (form) =>
      api('POST /servers', {
        body: {
          input: text,
          name: name?.trim() || undefined,
          ownerId: newOwnerFrom(form),
          credentials: { [hosted ? 'headers' : 'env']: credentialsFrom(form) },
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
        if (!blocker) add.mutate(new FormData(event.currentTarget));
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
                onChange={(event) => setName(event.target.value)}
              />
            </Field>
            <NewOwnerField />
          </div>
          {server && server.kind !== 'catalogue' && <CredentialFields key={String(hosted)} hosted={hosted} />}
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
