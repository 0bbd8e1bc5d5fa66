'use client';

import type { ReactNode } from 'react';
import { dialogClasses, ModalBody, ModalFrame, type ModalProps } from './modal-frame';

export function Dialog({ footer, children, ...props }: ModalProps & { footer?: ReactNode }): ReactNode {
  return (
    <ModalFrame {...props} className={dialogClasses()}>
      <ModalBody footer={footer}>{children}</ModalBody>
    </ModalFrame>
  );
}
