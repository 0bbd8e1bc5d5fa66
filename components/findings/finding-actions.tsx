'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { toastError } from '@/components/api/toast-error';
import { textOf } from '@/components/forms/form-text';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Textarea } from '@/components/ui/textarea';
import { can, refusal } from '@/lib/access/permissions';
import { statusAfter } from '@/lib/findings/lifecycle';
import type { FindingView } from '@/lib/findings/schemas';
import { movesFor, TRIAGE, triageRefusal, type TriageMove } from './triage';
import {
  ReasonField,
  STILL_SAVING,
  TriageButton,
  TriageDialog,
  useTriageKeys,
  type ReasonedMove,
} from './triage-controls';

export function FindingActions({ finding, onTriaged }: { finding: FindingView; onTriaged?: () => void }): ReactNode {
  const me = useMe();
  const client = useQueryClient();
  const { id, status, server } = finding;
  const [opened, setOpened] = useState<'comment' | 'reopen' | null>(null);
  // The finding is the one on show when the dialog opened, whatever polling has brought since.
  const [asked, setAsked] = useState<{ move: ReasonedMove; read: FindingView } | null>(null);
  const comment = useAction('POST /findings/{id}/comments');
  const reopen = useAction('POST /findings/{id}/reopenings');
  const triage = useMutation({
    mutationFn: ({ move, read, form }: { move: TriageMove; read: FindingView; form: FormData }) =>
      TRIAGE[move].send(read, form),
    onSuccess: (_, { move }) => void toast.success(`Finding ${TRIAGE[move].done}`),
    onSettled: () => client.invalidateQueries(),
  });
  const dialog = (name: typeof opened) => ({ open: opened === name, onOpenChange: () => setOpened(null) });
  const refusalOf = (move: TriageMove): string | null =>
    triageRefusal(me, move, finding) ?? (move === 'acknowledge' ? null : finding.triageRefusal);

  function press(move: TriageMove): void {
    if (move !== 'acknowledge') return setAsked({ move, read: finding });
    triage.mutate({ move, read: finding, form: new FormData() }, { onSuccess: onTriaged, onError: toastError });
  }

  useTriageKeys((move) => {
    const obstacle = triage.isPending ? STILL_SAVING : refusalOf(move);
    if (obstacle) toast.error(obstacle);
    else press(move);
  });

  return (
    <>
      <Button disabledReason={refusal(me, 'findings:answer', server)} onClick={() => setOpened('comment')}>
        Comment
      </Button>
      {can(me, 'findings:triage') && statusAfter(status, 'lapse') && (
        <Button onClick={() => setOpened('reopen')}>Reopen</Button>
      )}
      {movesFor(me)
        .filter((move) => statusAfter(status, move))
        .map((move) => (
          <TriageButton
            key={move}
            move={move}
            refusal={refusalOf(move)}
            pending={triage.isPending && triage.variables.move === move}
            onPress={() => press(move)}
          />
        ))}

      <FormDialog
        {...dialog('comment')}
        title="Comment on this finding"
        submitLabel="Add comment"
        onSubmit={(form) => comment.mutateAsync({ id, body: { text: textOf(form, 'text') } })}
      >
        <Field label="Comment" hint="Everyone who can read findings sees it.">
          <Textarea name="text" required maxLength={4000} rows={4} />
        </Field>
      </FormDialog>
      {asked && (
        <TriageDialog
          move={asked.move}
          findings={[asked.read]}
          onSubmit={(form) => triage.mutateAsync({ ...asked, form }, { onSuccess: onTriaged })}
          onClose={() => setAsked(null)}
        />
      )}
      <FormDialog
        {...dialog('reopen')}
        title="Reopen this finding"
        description="Its acknowledgement, exception or false-positive mark ends."
        submitLabel="Reopen"
        onSubmit={(form) => reopen.mutateAsync({ id, body: { reason: textOf(form, 'reason') } })}
      >
        <ReasonField />
      </FormDialog>
    </>
  );
}
