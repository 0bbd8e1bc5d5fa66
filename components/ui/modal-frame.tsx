'use client';

import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useRef, type ReactNode } from 'react';
import { Button } from './button';
import { cn } from './cn';
import { useReturnFocus } from './use-return-focus';

export interface ModalProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: ReactNode;
  description?: ReactNode;
  children?: ReactNode;
}

/** What a dialog and a side panel share: the backdrop, the heading and the handling of focus. */
export function ModalFrame({
  open,
  onOpenChange,
  title,
  description,
  actions,
  className,
  children,
}: ModalProps & { actions?: ReactNode; className: string }): ReactNode {
  const focus = useReturnFocus();
  const content = useRef<HTMLDivElement>(null);
  return (
    <Dialog.Root open={open} onOpenChange={onOpenChange}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 animate-appear bg-black/30 dark:bg-black/60" />
        <Dialog.Content
          ref={content}
          {...(description ? {} : { 'aria-describedby': undefined })}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            focus.remember();
            (
              content.current?.querySelector<HTMLElement>(
                'form :is(input, textarea, select):enabled:not([aria-hidden], [type=hidden])',
              ) ?? content.current
            )?.focus();
          }}
          // A toast lies outside the dialog, but using one is no wish to close it.
          onInteractOutside={(event) => {
            if (event.target instanceof Element && event.target.closest('[data-sonner-toast]')) event.preventDefault();
          }}
          onCloseAutoFocus={focus.restore}
          className={cn('fixed z-50 flex flex-col bg-surface shadow-2xl outline-none', className)}
        >
          <div className="flex items-start gap-2 border-b py-3 pr-3 pl-5">
            <div className="min-w-0 flex-1 py-1 wrap-anywhere">
              <Dialog.Title className="text-base font-semibold tracking-tight">{title}</Dialog.Title>
              {description && (
                <Dialog.Description asChild>
                  <div className="mt-0.5 text-[13px] text-muted">{description}</div>
                </Dialog.Description>
              )}
            </div>
            {actions}
            <Dialog.Close asChild>
              <Button variant="ghost" size="icon" aria-label="Close">
                <X aria-hidden />
              </Button>
            </Dialog.Close>
          </div>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

export function ModalBody({ footer, children }: { footer?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <>
      {children && <div className="min-h-0 flex-1 space-y-4 overflow-y-auto p-5 empty:hidden">{children}</div>}
      {footer && (
        <div className="-mt-px flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>
      )}
    </>
  );
}

export function dialogClasses(wide?: boolean): string {
  return cn(
    'inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] animate-appear rounded-xl border',
    wide ? 'max-w-3xl' : 'max-w-lg',
  );
}
