'use client';

import type { ReactNode } from 'react';
import { ModalBody, ModalFrame, type ModalProps } from './modal-frame';

export function Sheet({
  footer,
  children,
  ...props
}: ModalProps & { actions?: ReactNode; footer?: ReactNode }): ReactNode {
  return (
    <ModalFrame {...props} className="inset-y-0 right-0 w-full max-w-2xl animate-slide-in border-l">
      <ModalBody footer={footer}>{children}</ModalBody>
    </ModalFrame>
  );
}
