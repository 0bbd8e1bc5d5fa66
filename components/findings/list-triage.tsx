'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useMe } from '@/components/api/me';
import { SelectionBar, type Matches, type Selection } from '@/components/lists/selection';
import { useBulkAction } from '@/components/lists/use-bulk-action';
import { useHotkey } from '@/components/ui/use-hotkey';
import { can } from '@/lib/access/permissions';
import type { FindingSummary } from '@/lib/findings/schemas';
import { listRefusal, movesFor, nextAfter, TRIAGE, type TriageMove } from './triage';
import { STILL_SAVING, TriageButton, TriageDialog, useTriageKeys, type ReasonedMove } from './triage-controls';
import type { RowFocus } from './use-row-focus';

interface ListTriageProps {
  shown: FindingSummary[];
  selection: Selection<FindingSummary>;
  matches: Matches<FindingSummary>;
  focus: RowFocus;
  /** False while a finding's panel has the keys. */
  listens: boolean;
}

/** Triage from the list: of the selection, or without one of the row that has the focus. */
export function ListTriage({ shown, selection, matches, focus, listens }: ListTriageProps): ReactNode {
  const me = useMe();
  // The findings are those on show when the dialog opened, whatever polling has brought since.
  const [asked, setAsked] = useState<{ move: ReasonedMove; rows: FindingSummary[] } | null>(null);
  const actions = {
    acknowledge: useBulkAction<FindingSummary>('finding', TRIAGE.acknowledge.done),
    accept: useBulkAction<FindingSummary>('finding', TRIAGE.accept.done),
    dismiss: useBulkAction<FindingSummary>('finding', TRIAGE.dismiss.done),
  };
  const hasKeys = listens && !asked;
  const selecting = selection.rows.length > 0;

  const eligible = (move: TriageMove, rows: FindingSummary[]): FindingSummary[] =>
    rows.filter((row) => !listRefusal(me, move, row));
  const refusalOf = (move: TriageMove, rows: FindingSummary[]): string | null =>
    rows[0] && eligible(move, rows).length === 0 ? listRefusal(me, move, rows[0]) : null;
  const isSaving = (rows: FindingSummary[]): boolean => {
    const { isPending, variables } = actions.acknowledge;
    return isPending && variables.rows.some((sent) => rows.some(({ id }) => id === sent.id));
  };

  /** Resolves to false when all were refused, which keeps a dialog open. */
  async function run(move: TriageMove, rows: FindingSummary[], form: FormData): Promise<boolean> {
    const next = nextAfter(
      shown.map(({ id }) => id),
      rows.map(({ id }) => id),
    );
    // Without a selection, A has moved the focus on already.
    const from = selecting ? document.activeElement : null;
    const refused = await actions[move].mutateAsync({
      rows,
      async act(row) {
        const refusal = listRefusal(me, move, row);
        if (refusal) throw new Error(refusal);
        await TRIAGE[move].send(row, form);
      },
    });
    if (refused.length === rows.length) return false;
    if (selecting) selection.onChange(refused);
    // Someone who went elsewhere while this was on its way stays there. A dialog lets nobody do so.
    const wentOn = move === 'acknowledge' && ![from, document.body].includes(document.activeElement);
    if (!wentOn) focus.moveTo(next ?? refused[0]);
    return true;
  }

  function begin(move: TriageMove, rows: FindingSummary[]): void {
    if (move === 'acknowledge') void run(move, rows, new FormData());
    else setAsked({ move, rows });
  }

  function onKey(move: TriageMove): void {
    const rows = selecting ? selection.rows : shown.filter(({ id }) => id === focus.current());
    if (rows.length === 0) return void toast.error('Press J to go to a finding first.');
    const obstacle = isSaving(rows) ? STILL_SAVING : refusalOf(move, rows);
    if (obstacle) return void toast.error(obstacle);
    begin(move, rows);
    // At once, so that the next key finds the next row without waiting for the answer.
    if (move === 'acknowledge' && !selecting) focus.step(rows[0] === shown.at(-1) ? -1 : 1);
  }

  function toggleFocused(): void {
    const id = focus.current();
    const { selected, onChange } = selection;
    if (id) onChange(selected.includes(id) ? selected.filter((other) => other !== id) : [...selected, id]);
  }

  useHotkey('x', toggleFocused, hasKeys && can(me, 'findings:answer'));
  useTriageKeys(onKey, hasKeys);
  const findings = asked ? eligible(asked.move, asked.rows) : [];

  return (
    <>
      <SelectionBar selection={selection} noun="finding" matches={matches}>
        {movesFor(me).map((move) => (
          <TriageButton
            key={move}
            move={move}
            refusal={refusalOf(move, selection.rows)}
            pending={move === 'acknowledge' && isSaving(selection.rows)}
            onPress={() => begin(move, selection.rows)}
          />
        ))}
      </SelectionBar>
      {asked && (
        <TriageDialog
          move={asked.move}
          findings={findings}
          leftOut={asked.rows.length - findings.length}
          onSubmit={(form) => run(asked.move, asked.rows, form)}
          onClose={() => setAsked(null)}
        />
      )}
    </>
  );
}
