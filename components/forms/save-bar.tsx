'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { useUnsavedGuard } from '@/components/ui/use-unsaved-guard';

interface SaveBarProps {
  /** What is unsaved, or null when nothing is. */
  unsaved: string | null;
  submitLabel: string;
  pending?: boolean;
  onDiscard: () => void;
}

/** The foot of a long form, which stays in view while there is something to save. */
export function SaveBar({ unsaved, submitLabel, pending, onDiscard }: SaveBarProps): ReactNode {
  useUnsavedGuard(unsaved !== null);
  return (
    <div
      className={`flex flex-wrap items-center justify-end gap-2 rounded-lg border bg-surface px-4 py-3 ${unsaved ? 'sticky bottom-4 shadow-lg' : ''}`}
    >
      <p role="status" className="mr-auto text-[13px] text-muted">
        {unsaved ?? 'No changes'}
      </p>
      {unsaved && <Button onClick={onDiscard}>Discard</Button>}
      <Button type="submit" variant="primary" pending={pending} disabledReason={!unsaved && 'Nothing has changed.'}>
        {submitLabel}
      </Button>
    </div>
  );
}
