'use client';

import { useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';

interface RemoveButtonProps extends Pick<ComponentProps<typeof Button>, 'size'> {
  /** Must be typed to confirm. */
  name: string;
  title: string;
  description: string;
  onRemove(): Promise<unknown>;
}

export function RemoveButton({ size, name, onRemove, ...words }: RemoveButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size={size} variant="ghost" onClick={() => setOpen(true)}>
        Remove
      </Button>
      <FormDialog
        {...words}
        open={open}
        onOpenChange={setOpen}
        confirmName={name}
        submitLabel="Remove"
        onSubmit={onRemove}
      />
    </>
  );
}
