'use client';

import { useState, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';

interface IntegrationRowProps {
  name: string;
  enabled: boolean;
  badges: ReactNode;
  /** The lines under its name. */
  details: ReactNode;
  /** Its own button, which comes before the common ones. */
  action: ReactNode;
  toggling: boolean;
  onToggle(): void;
  editDialog(close: () => void): ReactNode;
  removal: { submitLabel: string; description: string; onSubmit(): Promise<unknown> };
  /** Shown below, across the whole row. */
  children?: ReactNode;
}

/** A channel, stream or registry: a link to another system that can be edited, paused and removed. */
export function IntegrationRow(props: IntegrationRowProps): ReactNode {
  const { name, enabled, badges, details, action, toggling, onToggle, editDialog, removal, children } = props;
  const [dialog, setDialog] = useState<'edit' | 'remove' | null>(null);
  const close = (): void => setDialog(null);
  return (
    <li className="space-y-3 px-4 py-3">
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64 space-y-1 text-[13px] wrap-anywhere">
          <div className="flex flex-wrap items-center gap-1.5">
            <span className="text-sm font-medium">{name}</span>
            {!enabled && <Badge tone="warning">Paused</Badge>}
            {badges}
          </div>
          {details}
        </div>
        <div role="group" aria-label={name} className="flex flex-wrap gap-2">
          {action}
          <Button size="sm" onClick={() => setDialog('edit')}>
            Edit
          </Button>
          <Button size="sm" pending={toggling} onClick={onToggle}>
            {enabled ? 'Pause' : 'Resume'}
          </Button>
          <Button size="sm" onClick={() => setDialog('remove')}>
            Remove
          </Button>
        </div>
      </div>
      {children}
      {dialog === 'edit' && editDialog(close)}
      <FormDialog danger open={dialog === 'remove'} onOpenChange={close} title={`Remove ${name}?`} {...removal} />
    </li>
  );
}
