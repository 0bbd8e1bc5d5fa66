'use client';

import { useId, type ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { countOf } from '@/components/ui/format';
import { Kbd } from '@/components/ui/kbd';
import { Textarea } from '@/components/ui/textarea';
import { useHotkey } from '@/components/ui/use-hotkey';
import type { FindingSummary } from '@/lib/findings/schemas';
import { ExceptionFields } from './exception-fields';
import { TRIAGE, type TriageMove } from './triage';

export const STILL_SAVING = 'The last triage is still being saved. Try again in a moment.';

/** A, R and F. Where one can do nothing, `onKey` is to say why. */
export function useTriageKeys(onKey: (move: TriageMove) => void, enabled = true): void {
  useHotkey(TRIAGE.acknowledge.hotkey, () => onKey('acknowledge'), enabled);
  useHotkey(TRIAGE.accept.hotkey, () => onKey('accept'), enabled);
  useHotkey(TRIAGE.dismiss.hotkey, () => onKey('dismiss'), enabled);
}

interface TriageButtonProps {
  move: TriageMove;
  refusal: string | null;
  pending: boolean;
  onPress: () => void;
}

export function TriageButton({ move, refusal, pending, onPress }: TriageButtonProps): ReactNode {
  const { label, hotkey } = TRIAGE[move];
  return (
    <Button
      variant={move === 'acknowledge' ? 'primary' : 'secondary'}
      aria-keyshortcuts={hotkey}
      disabledReason={refusal}
      pending={pending}
      onClick={onPress}
    >
      {label}
      <span aria-hidden className="flex max-sm:hidden">
        <Kbd>{hotkey}</Kbd>
      </span>
    </Button>
  );
}

export function ReasonField(): ReactNode {
  return (
    <Field label="Reason">
      <Textarea name="reason" required maxLength={2000} rows={3} />
    </Field>
  );
}

const EFFECTS = {
  accept: 'A finding stops blocking approval until its exception ends. It still counts against the pass rate.',
  dismiss: 'A finding no longer counts against its server, for as long as its evidence stays the same.',
};
export type ReasonedMove = keyof typeof EFFECTS;

interface TriageDialogProps {
  move: ReasonedMove;
  findings: FindingSummary[];
  /** How many more were selected, to which this cannot be done. */
  leftOut?: number;
  onSubmit: (form: FormData) => unknown;
  onClose: () => void;
}

export function TriageDialog({ move, findings, leftOut = 0, onSubmit, onClose }: TriageDialogProps): ReactNode {
  const listId = useId();
  useHotkey('mod+Enter', () => document.getElementById(listId)?.closest('form')?.requestSubmit());
  const owners = new Set(findings.map(({ server }) => server.ownerId));
  const count = countOf(findings.length, 'finding');
  const titles =
    findings.length === 1
      ? { accept: 'Accept this risk', dismiss: 'Mark as a false positive' }
      : { accept: `Accept the risk of ${count}`, dismiss: `Mark ${count} as false positives` };
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={titles[move]}
      description={EFFECTS[move]}
      submitLabel={TRIAGE[move].label}
      onSubmit={onSubmit}
    >
      <ul
        id={listId}
        aria-label="Findings"
        tabIndex={0}
        className="max-h-36 divide-y overflow-y-auto rounded-md border text-[13px]"
      >
        {findings.map(({ id, server, message }) => (
          <li key={id} className="px-3 py-1.5">
            <ServerText truncate text={`${server.name}: ${message}`} className="line-clamp-2" />
          </li>
        ))}
      </ul>
      {leftOut > 0 && <Callout tone="warning">This cannot be done to {leftOut} more of those selected.</Callout>}
      {move === 'accept' ? (
        <ExceptionFields defaultOwnerId={owners.size === 1 ? [...owners][0] : null} />
      ) : (
        <ReasonField />
      )}
    </FormDialog>
  );
}
