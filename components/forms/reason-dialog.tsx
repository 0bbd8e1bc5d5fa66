'use client';

import type { ComponentProps, ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Textarea } from '@/components/ui/textarea';
import { textOf } from './form-text';

interface ReasonDialogProps extends Omit<ComponentProps<typeof FormDialog>, 'open' | 'onOpenChange' | 'onSubmit'> {
  onClose: () => void;
  onSubmit: (reason: string) => Promise<unknown>;
  label?: string;
  optional?: boolean;
}

export function ReasonDialog({
  onClose,
  onSubmit,
  label = 'Reason',
  optional,
  children,
  ...dialog
}: ReasonDialogProps): ReactNode {
  return (
    <FormDialog {...dialog} open onOpenChange={onClose} onSubmit={(form) => onSubmit(textOf(form, 'reason'))}>
      {children}
      <Field label={label} optional={optional} hint="It is kept in the trail.">
        <Textarea name="reason" rows={3} maxLength={2000} required={!optional} />
      </Field>
    </FormDialog>
  );
}
