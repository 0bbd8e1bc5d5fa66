'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';

interface RowActionsProps {
  name: string;
  enabled: boolean;
  toggling: boolean;
  onToggle(): void;
  onChoose(dialog: 'edit' | 'remove'): void;
  /** The row's own action, which comes first. */
  children: ReactNode;
}

/** The buttons of a connection to another system. */
export function RowActions({ name, enabled, toggling, onToggle, onChoose, children }: RowActionsProps): ReactNode {
  return (
    <div role="group" aria-label={name} className="flex flex-wrap gap-2">
      {children}
      <Button size="sm" onClick={() => onChoose('edit')}>
        Edit
      </Button>
      <Button size="sm" pending={toggling} onClick={onToggle}>
        {enabled ? 'Pause' : 'Resume'}
      </Button>
      <Button size="sm" onClick={() => onChoose('remove')}>
        Remove
      </Button>
    </div>
  );
}
