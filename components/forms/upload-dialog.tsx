'use client';

import { useState, type ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { FileDrop } from '@/components/ui/file-drop';
import { FormDialog } from '@/components/ui/form-dialog';
import { MAX_FILE_BYTES } from '@/lib/inventory/schemas';

interface UploadDialogProps {
  title: string;
  description: string;
  hint: string;
  submitLabel: string;
  maxBytes?: number;
  onFile: (file: File) => Promise<void>;
  onClose: () => void;
}

/** A dialog that asks for one file and nothing else. */
export function UploadDialog({
  hint,
  maxBytes = MAX_FILE_BYTES,
  onFile,
  onClose,
  ...texts
}: UploadDialogProps): ReactNode {
  const [file, setFile] = useState<File | null>(null);
  return (
    <FormDialog
      open
      {...texts}
      onOpenChange={onClose}
      disabledReason={!file && 'Choose a file.'}
      onSubmit={() => file && onFile(file)}
    >
      <Field label="File">
        <FileDrop hint={hint} maxBytes={maxBytes} fileName={file?.name} onFile={setFile} />
      </Field>
    </FormDialog>
  );
}
