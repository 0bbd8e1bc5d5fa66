'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { cn } from '@/components/ui/cn';
import { messageOf } from '@/components/ui/error-message';
import type { Draft } from './use-draft';

interface DraftFormProps<Values> {
  /** As in "Save worksheet". */
  noun: string;
  draft: Draft<Values>;
  describe: (key: keyof Values, value: unknown) => string;
  /** Makes the form read-only, and says why. */
  refusal: string | null;
  /** There is something to save even with no edit. */
  unsaved?: boolean;
  onSave: () => Promise<unknown>;
  children: ReactNode;
}

export function DraftForm<Values>({
  noun,
  draft,
  describe,
  refusal,
  unsaved,
  onSave,
  children,
}: DraftFormProps<Values>): ReactNode {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const clashes = pending ? [] : draft.clashes;
  const blocked =
    refusal ??
    (clashes.length > 0 ? 'First choose whose edit to keep.' : !draft.dirty && !unsaved && 'Nothing has changed.');

  async function save(): Promise<void> {
    if (pending || blocked) return;
    setPending(true);
    setError(null);
    try {
      await onSave();
      draft.settle();
      toast.success(`The ${noun} is saved`);
    } catch (thrown) {
      setError(messageOf(thrown));
    } finally {
      setPending(false);
    }
  }

  return (
    <form
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        void save();
      }}
    >
      {refusal && <Callout tone="neutral">{refusal}</Callout>}
      <fieldset disabled={refusal !== null} className="min-w-0 space-y-4">
        {children}
      </fieldset>
      {!refusal && (
        <div
          className={cn('space-y-2', draft.dirty && 'sticky bottom-3 z-10 rounded-lg border bg-surface p-3 shadow-lg')}
        >
          {error && (
            <Callout tone="danger" title="Not saved. What you typed is still here.">
              {error}
            </Callout>
          )}
          {clashes.length > 0 && (
            <Callout
              tone="warning"
              title="Someone else saved what you are editing"
              actions={
                <>
                  <Button size="sm" onClick={() => draft.discard(clashes.map(({ key }) => key))}>
                    Use theirs
                  </Button>
                  <Button size="sm" onClick={draft.keepMine}>
                    Keep mine
                  </Button>
                </>
              }
            >
              {clashes.map(({ key, theirs }) => (
                <ServerText key={String(key)} text={describe(key, theirs)} limit={200} className="block" />
              ))}
            </Callout>
          )}
          <div className="flex items-center justify-end gap-2">
            {draft.dirty && (
              <>
                <span className="mr-auto text-[13px] text-muted">Unsaved changes</span>
                <Button
                  variant="ghost"
                  onClick={() => {
                    draft.discard();
                    setError(null);
                  }}
                >
                  Discard
                </Button>
              </>
            )}
            <Button type="submit" variant="primary" pending={pending} disabledReason={blocked}>
              Save {noun}
            </Button>
          </div>
        </div>
      )}
    </form>
  );
}
