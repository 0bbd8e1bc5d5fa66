'use client';

import { Command } from 'cmdk';
import { LoaderCircle, Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { cn } from '@/components/ui/cn';
import { Kbd } from '@/components/ui/kbd';
import { dialogClasses } from '@/components/ui/modal-frame';
import { useReturnFocus } from '@/components/ui/use-return-focus';
import { INDEXED_FROM_CHARS, MAX_QUERY_CHARS } from '@/lib/search/schemas';
import { useCommands, useMatches, type Choice } from './palette-choices';

function Item({ choice, onSelect }: { choice: Choice; onSelect: () => void }): ReactNode {
  const { key, icon: Icon, title, detail, badge } = choice;
  return (
    <Command.Item
      value={key}
      onSelect={onSelect}
      className="flex min-h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 py-1.5 text-[13px] aria-selected:bg-subtle"
    >
      <Icon aria-hidden className="size-4 shrink-0 text-muted" />
      <span className="min-w-0 flex-1">
        <ServerText text={title} truncate />
        {detail && <ServerText text={detail} truncate className="text-xs text-muted" />}
      </span>
      {badge}
    </Command.Item>
  );
}

function statusOf(q: string, count: number, { searching, problem }: ReturnType<typeof useMatches>): string {
  if (problem) return `The search failed. ${problem}`;
  if (searching) return count === 0 ? 'Searching…' : '';
  if (q && q.length < INDEXED_FROM_CHARS) return 'Type more to search findings, tools and packages too.';
  return count === 0 ? 'Nothing matches. Try part of a name, a rule or CWE id, a digest or a trace id.' : '';
}

function Choices({ onChosen, onShortcuts }: { onChosen: () => void; onShortcuts: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const [highlighted, setHighlighted] = useState('');
  const [entered, setEntered] = useState(false);
  const q = typed.trim();
  const commands = useCommands(q, onShortcuts);
  const matches = useMatches(q);
  const groups = [...commands, ...matches.groups].filter(([, choices]) => choices.length > 0);
  const all = groups.flatMap(([, choices]) => choices);
  // Matches arrive after the keystroke, so cmdk's own highlight can rest on one that has gone.
  const current = all.find(({ key }) => key === highlighted) ?? all[0];
  const status = statusOf(q, all.length, matches);

  function choose(choice: Choice): void {
    onChosen();
    choice.run();
  }
  // Enter ahead of the reply means the best match for what was typed, not one that is left from before.
  const waits = matches.searching && !commands.some(([, choices]) => current && choices.includes(current));
  const chooseBest = useEffectEvent(() => all[0] && choose(all[0]));
  useEffect(() => {
    if (entered && !matches.searching) chooseBest();
  }, [entered, matches.searching]);

  const Icon = matches.searching ? LoaderCircle : Search;
  return (
    <Command
      label="Search"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={current?.key ?? ''}
      onValueChange={setHighlighted}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.nativeEvent.isComposing || !waits) return;
        event.preventDefault();
        setEntered(true);
      }}
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Icon aria-hidden className={cn('size-4 text-muted', matches.searching && 'animate-spin')} />
        <Command.Input
          value={typed}
          onValueChange={(text) => {
            setTyped(text);
            setEntered(false);
          }}
          maxLength={MAX_QUERY_CHARS}
          placeholder="Search servers, findings, tools, rules, people, ids…"
          className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted sm:text-sm"
        />
        <Kbd>Esc</Kbd>
      </div>
      <Command.List hidden={all.length === 0} className="max-h-[60dvh] overflow-y-auto p-1.5">
        {groups.map(([heading, choices]) => (
          <Command.Group
            key={heading}
            value={heading}
            heading={<span className="block px-2.5 py-1.5 text-xs text-muted">{heading}</span>}
          >
            {choices.map((choice) => (
              <Item key={choice.key} choice={choice} onSelect={() => choose(choice)} />
            ))}
          </Command.Group>
        ))}
      </Command.List>
      <p
        role="status"
        className={cn(
          'text-center text-[13px]',
          matches.problem ? 'text-danger' : 'text-muted',
          status && (all.length === 0 ? 'px-4 py-8' : 'border-t px-4 py-2'),
        )}
      >
        {status}
      </p>
    </Command>
  );
}

interface PaletteProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  onShortcuts: () => void;
}

export function Palette({ open, onOpenChange, onShortcuts }: PaletteProps): ReactNode {
  const focus = useReturnFocus();
  return (
    <Dialog.Root open={open} onOpenChange={onOpenChange}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 animate-appear bg-black/30 dark:bg-black/60" />
        <Dialog.Content
          aria-describedby={undefined}
          onOpenAutoFocus={focus.remember}
          onCloseAutoFocus={focus.restore}
          className={`fixed z-50 overflow-hidden bg-surface shadow-2xl ${dialogClasses()}`}
        >
          <Dialog.Title className="sr-only">Search everything</Dialog.Title>
          <Choices onChosen={() => onOpenChange(false)} onShortcuts={onShortcuts} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
