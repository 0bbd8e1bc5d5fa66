import type { ReactNode } from 'react';
import { textOf } from '@/components/forms/form-text';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import type { ConnectionView } from '@/lib/connections/schemas';

export function Secret({ name, required }: { name: string; required?: boolean }): ReactNode {
  return <Input name={name} type="password" required={required} autoComplete="new-password" />;
}

interface RegisteredClientProps {
  redirectUri: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function RegisteredClientCheckbox({ redirectUri, checked, onChange }: RegisteredClientProps): ReactNode {
  const hint = checked ? `Its redirect address must be ${redirectUri}` : 'Otherwise Gatehouse registers one.';
  return <Checkbox label="Use a registered client" hint={hint} checked={checked} onCheckedChange={onChange} />;
}

export function ClientFields({
  earlier,
  needsSecret,
}: {
  earlier: Pick<ConnectionView, 'issuer' | 'clientId'> | null;
  needsSecret: boolean;
}): ReactNode {
  return (
    <>
      <Field
        label="Issuer"
        hint="The authorization server where the client is registered. Its secret goes to no other."
      >
        <Input name="issuer" type="url" required defaultValue={earlier?.issuer ?? ''} />
      </Field>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Client id">
          <Input name="clientId" required autoComplete="off" defaultValue={earlier?.clientId ?? ''} />
        </Field>
        <Field label="Client secret" optional={!needsSecret}>
          <Secret name="secret" required={needsSecret} />
        </Field>
      </div>
    </>
  );
}

export function clientOf(form: FormData): { id: string; secret: string; issuer: string } {
  const text = (name: string): string => textOf(form, name).trim();
  return { id: text('clientId'), secret: text('secret'), issuer: text('issuer') };
}

export function ScopesField({ scopes }: { scopes: string[] | undefined }): ReactNode {
  return (
    <Field label="Scopes" optional hint="Separated by spaces. By default, those that the server asks for.">
      <Input name="scopes" autoComplete="off" spellCheck={false} defaultValue={scopes?.join(' ')} />
    </Field>
  );
}

export function scopesOf(form: FormData): string[] {
  return textOf(form, 'scopes').match(/[^\s,]+/g) ?? [];
}
