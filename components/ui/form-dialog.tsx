'use client';

import { useRef, useState, type ReactNode } from 'react';
import { Button } from './button';
import { Callout } from './callout';
import { messageOf } from './error-message';
import { Field } from './field';
import { Input } from './input';
import { dialogClasses, ModalBody, ModalFrame, type ModalProps } from './modal-frame';
import { useUnsavedGuard } from './use-unsaved-guard';

interface FormDialogProps extends ModalProps {
  /** The dialog closes when this resolves to anything but false, and shows what it throws. */
  onSubmit: (data: FormData) => unknown;
  submitLabel: string;
  danger?: boolean;
  /** Must be typed before the form can be sent. */
  confirmName?: string;
  disabledReason?: string | null | false;
  /** By default, whether any control has been changed. */
  dirty?: boolean;
  wide?: boolean;
}

export function FormDialog(props: FormDialogProps): ReactNode {
  // Mounted anew each time, so that no error or typed confirmation carries over.
  return props.open ? <OpenFormDialog {...props} /> : null;
}

function OpenFormDialog({
  onOpenChange,
  title,
  description,
  onSubmit,
  submitLabel,
  confirmName,
  danger = Boolean(confirmName),
  disabledReason,
  dirty,
  wide,
  children,
}: FormDialogProps): ReactNode {
  const [edited, setEdited] = useState(false);
  const [leaving, setLeaving] = useState(false);
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const [typedName, setTypedName] = useState('');
  const lastField = useRef<HTMLElement>(null);
  const unsaved = dirty ?? edited;
  useUnsavedGuard(unsaved, pending);
  const blockedBy =
    disabledReason || (confirmName && typedName.trim() !== confirmName.trim() && 'Type the name to confirm.');

  function requestClose(): void {
    if (pending) return;
    if (unsaved) setLeaving(true);
    else onOpenChange(false);
  }

  function keepEditing(): void {
    setLeaving(false);
    lastField.current?.focus();
  }

  async function submit(form: HTMLFormElement): Promise<void> {
    if (pending || blockedBy) return;
    setPending(true);
    setLeaving(false);
    setError(null);
    try {
      if ((await onSubmit(new FormData(form))) !== false) onOpenChange(false);
    } catch (thrown) {
      setError(messageOf(thrown));
    } finally {
      setPending(false);
    }
  }

  const footer = leaving ? (
    <>
      <p role="alert" className="mr-auto font-medium">
        Discard your changes?
      </p>
      <Button key="keep" autoFocus onClick={keepEditing}>
        Keep editing
      </Button>
      <Button key="discard" variant="danger" onClick={() => onOpenChange(false)}>
        Discard
      </Button>
    </>
  ) : (
    <>
      {error && (
        <Callout tone="danger" className="mb-1 max-h-40 w-full overflow-y-auto whitespace-pre-line">
          {error}
        </Callout>
      )}
      <Button key="cancel" onClick={requestClose}>
        Cancel
      </Button>
      <Button
        key="submit"
        type="submit"
        variant={danger ? 'danger' : 'primary'}
        pending={pending}
        disabledReason={blockedBy}
      >
        {submitLabel}
      </Button>
    </>
  );

  return (
    <ModalFrame
      open
      onOpenChange={requestClose}
      title={title}
      description={description}
      className={dialogClasses(wide)}
    >
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          // React events cross portals, so a form that holds this dialog would be sent too.
          event.stopPropagation();
          void submit(event.currentTarget);
        }}
      >
        <ModalBody footer={footer}>
          {children && (
            <div
              className="space-y-4"
              onChange={() => setEdited(true)}
              onFocus={({ target }) => void (lastField.current = target)}
            >
              {children}
            </div>
          )}
          {confirmName && (
            <Field
              label={
                <>
                  Type <bdi className="font-mono">{confirmName}</bdi> to confirm
                </>
              }
            >
              <Input
                autoComplete="off"
                spellCheck={false}
                value={typedName}
                onChange={(event) => setTypedName(event.target.value)}
              />
            </Field>
          )}
        </ModalBody>
      </form>
    </ModalFrame>
  );
}
