'use client';

import type { ReactNode } from 'react';
import { cn } from './cn';
import { ModalBody, ModalFrame, type ModalProps } from './modal-frame';

export function Sheet({
  wide,
  footer,
  children,
  ...props
}: ModalProps & { wide?: boolean; actions?: ReactNode; footer?: ReactNode }): ReactNode {
  return (
    <ModalFrame
      {...props}
      className={cn('inset-y-0 right-0 w-full animate-slide-in border-l', wide ? 'max-w-4xl' : 'max-w-2xl')}
    >
      <ModalBody footer={footer}>{children}</ModalBody>
    </ModalFrame>
  );
}
