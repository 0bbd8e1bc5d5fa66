'use client';

import type { ReactNode } from 'react';
import { dialogClasses, ModalBody, ModalFrame, type ModalProps } from './modal-frame';

export function Dialog({
  wide,
  footer,
  children,
  ...props
}: ModalProps & { wide?: boolean; footer?: ReactNode }): ReactNode {
  return (
    <ModalFrame {...props} className={dialogClasses(wide)}>
      <ModalBody footer={footer}>{children}</ModalBody>
    </ModalFrame>
  );
}
