'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import {
  ClientFields,
  clientOf,
  RegisteredClientCheckbox,
  ScopesField,
  scopesOf,
  Secret,
} from '@/components/servers/connection-fields';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { SegmentedControl } from '@/components/ui/segmented-control';
import type { GatewayView } from '@/lib/gateway/enforcement/gateway-view';

const SLOT_HINTS = {
  headers: 'The whole header value, with “Bearer ” in front if the server expects it.',
  env: 'An environment variable.',
  inline: 'A part of its address or arguments.',
};

export interface CredentialProps {
  whose: 'own' | 'shared';
  credentials: GatewayView['credentials'];
}

export function CredentialDialog({
  whose,
  credentials,
  onClose,
}: CredentialProps & { onClose: () => void }): ReactNode {
  const { id } = useServer().server;
  const { slots, canSignIn, redirectUri, [whose]: earlier } = credentials;
  const isOwn = whose === 'own';
  const [way, setWay] = useState<'values' | 'oauth'>(earlier && earlier.method !== 'values' ? 'oauth' : 'values');
  const [registered, setRegistered] = useState(!isOwn || Boolean(earlier?.clientId));
  const setOwn = useAction('PUT /servers/{id}/own-credential');
  const setShared = useAction('PUT /servers/{id}/shared-credential');
  const signIn = useAction('POST /servers/{id}/own-sign-ins');

  async function submit(form: FormData): Promise<void> {
    const scopes = scopesOf(form);
    const client = clientOf(form);
    if (way === 'values') {
      const values = slots
        .map((slot, at) => ({ ...slot, value: textOf(form, `value-${at}`).trim() }))
        .filter(({ value }) => value);
      if (values.length === 0 && (isOwn || !credentials.needed)) throw new Error('Enter at least one value.');
      await (isOwn ? setOwn : setShared).mutateAsync({ id, body: { method: 'values', values } });
    } else if (isOwn) {
      const given = registered ? { ...client, secret: client.secret || undefined } : undefined;
      const body = { scopes, client: given, portalOrigin: location.origin };
      return location.assign((await signIn.mutateAsync({ id, body })).url);
    } else {
      await setShared.mutateAsync({ id, body: { method: 'client-credentials', client, scopes } });
    }
    toast.success('Credential saved.');
  }

  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={isOwn ? 'Your credential for this server' : 'The shared credential'}
      description={`It is stored encrypted and never shown again.${isOwn ? '' : ' The whole approved audience acts with it, so give it the least access that works.'}`}
      submitLabel={isOwn && way === 'oauth' ? 'Continue to sign-in' : 'Save'}
      onSubmit={submit}
    >
      {canSignIn && (
        <SegmentedControl
          label="Kind of credential"
          value={way}
          onValueChange={setWay}
          options={[
            { value: 'values', label: 'A key or token' },
            { value: 'oauth', label: isOwn ? 'Sign in with OAuth' : 'Client credentials' },
          ]}
        />
      )}
      {way === 'values' ? (
        slots.map(({ location, name }, at) => (
          <Field key={location + name} label={<ServerText mono text={name} />} hint={SLOT_HINTS[location]}>
            <Secret name={`value-${at}`} />
          </Field>
        ))
      ) : (
        <>
          {isOwn && (
            <RegisteredClientCheckbox redirectUri={redirectUri} checked={registered} onChange={setRegistered} />
          )}
          {registered && <ClientFields earlier={earlier} needsSecret={!isOwn} />}
          <ScopesField scopes={earlier?.scopes} />
        </>
      )}
    </FormDialog>
  );
}
