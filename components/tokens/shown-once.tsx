'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';

interface ShownOnceProps {
  title: string;
  description: ReactNode;
  label: string;
  secret: string;
  onClose: () => void;
  children?: ReactNode;
}

/** A token or link of which Gatehouse keeps only the hash. */
export function ShownOnce({ title, description, label, secret, onClose, children }: ShownOnceProps): ReactNode {
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={title}
      description={description}
      footer={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
    >
      <Field label={label} hint="Copy it now. It is shown only once.">
        <div className="flex gap-2">
          <Input readOnly value={secret} className="font-mono" onFocus={(event) => event.target.select()} />
          <CopyButton value={secret} showLabel />
        </div>
      </Field>
      {children}
    </Dialog>
  );
}
