'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { useServer } from '@/components/servers/server-context';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import type { GatewayRules, RulesView } from '@/lib/gateway/rules/schemas';

interface RulesDialogProps {
  title: string;
  view: RulesView;
  /** The part of the rules that the form's fields stand for. */
  read: (form: FormData) => Partial<GatewayRules>;
  onClose: () => void;
  children: ReactNode;
}

/** Saves one part of the rules as a new version, with its reason. */
export function RulesDialog({ title, view, read, onClose, children }: RulesDialogProps): ReactNode {
  const { server } = useServer();
  const save = useAction('PUT /servers/{id}/gateway-rules');
  const [opened] = useState(view);
  async function submit(form: FormData): Promise<void> {
    const body = { version: opened.version, rules: { ...opened.rules, ...read(form) }, reason: textOf(form, 'reason') };
    await save.mutateAsync({ id: server.id, body });
    toast.success('Saved. Every gateway applies it within 5 seconds.');
  }
  return (
    <FormDialog open wide onOpenChange={onClose} title={title} submitLabel="Save rules" onSubmit={submit}>
      {children}
      <Field label="Reason" hint="It goes into the trail.">
        <Input name="reason" required maxLength={2000} autoComplete="off" />
      </Field>
    </FormDialog>
  );
}
