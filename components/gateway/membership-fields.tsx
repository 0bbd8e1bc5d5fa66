import type { ReactNode } from 'react';
import { linesOf, textOf } from '@/components/forms/form-text';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Textarea } from '@/components/ui/textarea';

interface Membership {
  groups: string[];
  tenant: string | null;
}

export function membershipOf(form: FormData): Membership {
  return { groups: linesOf(textOf(form, 'groups')), tenant: textOf(form, 'tenant').trim() || null };
}

export function MembershipFields({ of, tenantOnly }: { of?: Membership | null; tenantOnly?: boolean }): ReactNode {
  return (
    <>
      {!tenantOnly && (
        <Field label="Groups" optional hint="One on each line. An approval’s audience can name them.">
          <Textarea name="groups" rows={3} spellCheck={false} defaultValue={of?.groups.join('\n')} />
        </Field>
      )}
      <Field label="Tenant" optional hint="The gateway takes the tenant from here, never from a call’s arguments.">
        <Input name="tenant" maxLength={200} autoComplete="off" defaultValue={of?.tenant ?? ''} />
      </Field>
    </>
  );
}
