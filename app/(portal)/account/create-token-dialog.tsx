'use client';

import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { textOf } from '@/components/forms/form-text';
import { CurlExample } from '@/components/tokens/curl-example';
import { LifetimeField } from '@/components/tokens/lifetime-field';
import { ShownOnce } from '@/components/tokens/shown-once';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { PERMISSIONS, SCOPE_DESCRIPTIONS, TOKEN_SCOPES, type Role, type TokenScope } from '@/lib/access/permissions';

function scopesOfUseTo(role: Role): TokenScope[] {
  // Repairing the demo's samples is no reason to offer every viewer the write scope.
  const granted = Object.values(PERMISSIONS).filter(
    (each) => role in each.roles && each !== PERMISSIONS['samples:repair'],
  );
  return TOKEN_SCOPES.filter((scope) => granted.some((each) => each.scope === scope));
}

export function CreateTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { role } = useMe();
  const create = useAction('POST /tokens');
  const [scopes, setScopes] = useState<TokenScope[]>(['read']);

  async function submit(form: FormData): Promise<false> {
    await create.mutateAsync({
      body: { name: textOf(form, 'name'), scopes, expiresInDays: Number(form.get('days')) },
    });
    return false;
  }

  if (create.data) {
    return (
      <ShownOnce
        title="Your new token"
        description="Keep it in a secret store, as you would a password."
        label="Token"
        secret={create.data.token}
        onClose={onClose}
      >
        {create.data.scopes.includes('read') && <CurlExample token={create.data.token} />}
      </ShownOnce>
    );
  }
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title="New API token"
      submitLabel="Create token"
      disabledReason={scopes.length === 0 && 'Choose at least one scope.'}
      onSubmit={submit}
    >
      <Field label="Name" hint="What will use it. The trail shows this name.">
        <Input name="name" maxLength={100} autoComplete="off" required />
      </Field>
      <fieldset className="flex flex-col gap-2.5">
        <legend className="mb-2 text-[13px] font-medium">Scopes</legend>
        {scopesOfUseTo(role).map((scope) => (
          <Checkbox
            key={scope}
            label={scope}
            hint={SCOPE_DESCRIPTIONS[scope]}
            checked={scopes.includes(scope)}
            onCheckedChange={(checked) =>
              setScopes(checked ? [...scopes, scope] : scopes.filter((each) => each !== scope))
            }
          />
        ))}
      </fieldset>
      <LifetimeField />
    </FormDialog>
  );
}
