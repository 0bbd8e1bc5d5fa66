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
import { TriageButton, TriageDialog, type ReasonedMove } from './triage-controls';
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
  const free = listens && !asked && !Object.values(actions).some(({ isPending }) => isPending);
  const selecting = selection.rows.length > 0;

  const eligible = (move: TriageMove, rows: FindingSummary[]): FindingSummary[] =>
    rows.filter((row) => !listRefusal(me, move, row));
  const refusalOf = (move: TriageMove, rows: FindingSummary[]): string | null =>
    rows[0] && eligible(move, rows).length === 0 ? listRefusal(me, move, rows[0]) : null;

  /** Resolves to false when all were refused, which keeps a dialog open. */
  async function run(move: TriageMove, rows: FindingSummary[], form: FormData): Promise<boolean> {
    const next = nextAfter(
      shown.map(({ id }) => id),
      rows.map(({ id }) => id),
    );
    const from = focus.current();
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
    // Someone who went on to another row while this was on its way stays there.
    if ([from, undefined].includes(focus.current())) focus.moveTo(next ?? refused[0]);
    return true;
  }

  function begin(move: TriageMove, rows: FindingSummary[]): void {
    if (move === 'acknowledge') void run(move, rows, new FormData());
    else setAsked({ move, rows });
  }

  function beginOnFocused(move: TriageMove): void {
    const rows = shown.filter(({ id }) => id === focus.current());
    const refusal = rows.length === 0 ? 'Press J to go to a finding first.' : refusalOf(move, rows);
    if (refusal) toast.error(refusal);
    else begin(move, rows);
  }

  function toggleFocused(): void {
    const id = focus.current();
    const { selected, onChange } = selection;
    if (id) onChange(selected.includes(id) ? selected.filter((other) => other !== id) : [...selected, id]);
  }

  useHotkey('x', toggleFocused, listens && !asked && can(me, 'findings:answer'));
  useHotkey(TRIAGE.acknowledge.hotkey, () => beginOnFocused('acknowledge'), free && !selecting);
  useHotkey(TRIAGE.accept.hotkey, () => beginOnFocused('accept'), free && !selecting);
  useHotkey(TRIAGE.dismiss.hotkey, () => beginOnFocused('dismiss'), free && !selecting);
  const findings = asked ? eligible(asked.move, asked.rows) : [];

  return (
    <>
      <SelectionBar selection={selection} noun="finding" matches={matches}>
        {movesFor(me).map((move) => (
          <TriageButton
            key={move}
            move={move}
            listens={free}
            refusal={refusalOf(move, selection.rows)}
            pending={actions[move].isPending}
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
