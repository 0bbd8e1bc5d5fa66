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
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { RadioGroup } from '@/components/ui/radio-group';
import { BAD_TOKEN_KINDS } from '@/lib/audit/model/matrix';
import type { AccessView, ConnectionView, Method, Purpose } from '@/lib/connections/schemas';
import { METHOD_LABELS, TOKEN_LABELS } from './labels';

const METHOD_HINTS: Record<Method, string> = {
  'authorization-code': 'You sign in at its authorization server, and come back here.',
  'client-credentials': 'A machine client’s id and secret.',
  headers: 'A token or key that does not change.',
};

function WhoFields({ earlier }: { earlier: ConnectionView | null }): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-3">
      <Field label="Name">
        <Input name="name" required maxLength={100} readOnly={earlier !== null} defaultValue={earlier?.name} />
      </Field>
      <Field label="Role">
        <Input name="role" required maxLength={100} defaultValue={earlier?.role} />
      </Field>
      <Field label="Tenant">
        <Input name="tenant" required maxLength={100} defaultValue={earlier?.tenant} />
      </Field>
    </div>
  );
}

function HeaderFields(): ReactNode {
  return (
    <>
      <Field label="Header name">
        <Input name="header" required pattern="[^\s:]+" autoComplete="off" defaultValue="Authorization" />
      </Field>
      <Field label="Value" hint="The whole header value, with “Bearer ” in front if the server expects it.">
        <Secret name="value" required />
      </Field>
      <details className="text-[13px]">
        <summary className="cursor-pointer font-medium">Values that the server must refuse</summary>
        <div className="mt-3 grid gap-3 sm:grid-cols-2">
          {BAD_TOKEN_KINDS.map((kind) => (
            <Field key={kind} label={TOKEN_LABELS[kind]} optional>
              <Secret name={kind} />
            </Field>
          ))}
        </div>
      </details>
    </>
  );
}

interface ConnectDialogProps {
  access: AccessView;
  purpose: Purpose;
  /** The connection that this one replaces. */
  earlier: ConnectionView | null;
  onClose: () => void;
}

export function ConnectDialog({ access, purpose, earlier, onClose }: ConnectDialogProps): ReactNode {
  const { server, choice } = useServer();
  const [method, setMethod] = useState<Method>(earlier?.method ?? 'authorization-code');
  const [registered, setRegistered] = useState(Boolean(earlier?.clientId));
  const begin = useAction('POST /servers/{id}/revisions/{revision}/sign-ins');
  const connect = useAction('POST /servers/{id}/revisions/{revision}/connections');
  const isIdentity = purpose === 'test-identity';
  const inBrowser = method === 'authorization-code';
  const methods = (Object.keys(METHOD_LABELS) as Method[]).filter((one) => isIdentity || one !== 'headers');

  async function submit(form: FormData): Promise<void> {
    const text = (name: string): string => textOf(form, name).trim();
    const target = { id: server.id, revision: choice };
    const who = { name: text('name'), role: text('role'), tenant: text('tenant') };
    if (isIdentity && !earlier && access.identities.some(({ name }) => name === who.name)) {
      throw new Error('A test identity has this name already. Choose another.');
    }
    const client = clientOf(form);
    const shared = { identity: isIdentity ? who : undefined, scopes: scopesOf(form) };
    if (method === 'authorization-code') {
      const given = registered ? { ...client, secret: client.secret || undefined } : undefined;
      const body = { ...shared, client: given, portalOrigin: location.origin };
      location.assign((await begin.mutateAsync({ ...target, body })).url);
      return;
    }
    const headersOf = (field: string) => ({ [text('header')]: text(field) });
    const badTokens = Object.fromEntries(BAD_TOKEN_KINDS.filter(text).map((kind) => [kind, headersOf(kind)]));
    const body =
      method === 'headers'
        ? { method, identity: who, headers: headersOf('value'), badTokens }
        : { method, client, ...shared };
    await connect.mutateAsync({ ...target, body });
    toast.success('Connected. An audit is queued.');
  }

  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={isIdentity ? 'Connect a test identity' : 'Connect for audits'}
      description="Tokens and secrets are stored encrypted and never shown again. Use a non-production account."
      submitLabel={inBrowser ? 'Continue to sign-in' : 'Connect'}
      onSubmit={submit}
    >
      {isIdentity && <WhoFields earlier={earlier} />}
      <Field label="How it signs in">
        <RadioGroup
          value={method}
          onValueChange={setMethod}
          options={methods.map((value) => ({ value, label: METHOD_LABELS[value], hint: METHOD_HINTS[value] }))}
        />
      </Field>
      {inBrowser && (
        <RegisteredClientCheckbox redirectUri={access.redirectUri} checked={registered} onChange={setRegistered} />
      )}
      {(inBrowser ? registered : method !== 'headers') && <ClientFields earlier={earlier} needsSecret={!inBrowser} />}
      {method === 'headers' ? <HeaderFields /> : <ScopesField scopes={earlier?.scopes} />}
    </FormDialog>
  );
}
